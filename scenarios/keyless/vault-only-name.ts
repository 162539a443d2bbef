import { asControl, defineScenario, expectResolved, expectThat, reasonCodeOf } from "../../harness/api.ts";
import { expectOwnListsKeep } from "../shared/own-lists.ts";

export const vaultOnlyName = defineScenario({
  id: "keyless/vault-only-name",
  claim: "A name marked vault-only comes from the vault, and the store is not asked for it",
  requires: ["vault-only-marker", "tenants"],
  async run(context) {
    const { beta } = context;
    const { forbidden, shadowed, region, queue } = beta.secrets;
    // Asking the store would be denied for the first name, and would give other values for the rest.
    const inVault = await Promise.all([
      beta.putInVault(forbidden.name),
      beta.putInVault(shadowed.name),
      beta.putConnectionInVault(queue.name),
    ]);
    const task = await beta.runTask({
      declares: [region, ...inVault.map((secret) => ({ ...secret, vaultOnly: true }))],
    });

    const tripped =
      reasonCodeOf(task) === "access-denied" && task.failureReason?.includes(`variable ${forbidden.name}`);
    expectThat(!tripped, {
      code: "wrong-precedence",
      expected: "no request to the store for a vault-only name",
      seen: "a request for the tripwire secret",
    });
    asControl(() => expectResolved(task, region));
    for (const secret of inVault) expectResolved(task, secret, "wrong-precedence");
    await expectOwnListsKeep(context, "wrong-precedence", ({ name, vaultOnly }) => vaultOnly && `${name} vault-only`);
  },
});
