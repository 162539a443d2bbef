import { defineScenario, envNameOf, expectStoppedBeforeUserCode, expectThat } from "../../harness/api.ts";
import { withControl } from "../shared/everyday-task.ts";

export const vaultDecryptFailure = defineScenario({
  id: "fail-closed/vault-decrypt-failure",
  claim:
    "A task never starts when a row of the vault that it declares does not decrypt, even with the author's default",
  requires: ["damage-vault"],
  async run(context) {
    const { alpha } = context;
    const corrupt = await Promise.all([alpha.putInVault(), alpha.putConnectionInVault()]);
    await Promise.all(corrupt.map(({ name }) => alpha.api.corruptVariable(name)));
    const env = Object.fromEntries(corrupt.map((secret) => [envNameOf(secret), "default"]));
    const task = await withControl(context, alpha.runTask({ declares: [alpha.secrets.region, ...corrupt], env }));
    expectStoppedBeforeUserCode(task, "decrypt-failed");
    for (const { kind, name } of corrupt) {
      const seen = task.failureReason ?? "";
      expectThat(seen.includes(name), {
        code: "failed-open",
        expected: `the ${kind} ${name} to stop the task too`,
        seen,
      });
    }
  },
});
