import { databasePath } from "./layout.ts";

/** SQL for what a row's ciphertext becomes. */
const damages = {
  /** As a bad disk would leave it. */
  undecryptable: "randomblob(length(sealed))",
  /** The driver throws on an integer that JavaScript cannot hold, so the read itself fails. */
  "read-error": "9223372036854775807",
};

const script = `
  const [path, damage, tenant, name] = process.argv.slice(1);
  const { changes } = new (require("node:sqlite").DatabaseSync)(path, { timeout: 10000 })
    .prepare("UPDATE secrets SET sealed = " + damage + " WHERE tenant = ? AND name = ?")
    .run(tenant, name);
  process.exitCode = changes === 1 ? 0 : 1;
`;

/** For the control plane's pod. Fails if there is no such row. */
export function corruptCommand(damage: keyof typeof damages, tenant: string, key: string): string[] {
  return ["node", "--eval", script, "--", databasePath, damages[damage], tenant, key];
}
