import { defineScenario, envNameOf, expectStoppedBeforeUserCode } from "../../harness/api.ts";
import { withControl } from "../shared/everyday-task.ts";

export const vaultDecryptFailure = defineScenario({
  id: "fail-closed/vault-decrypt-failure",
  claim:
    "A task never starts when a row of the vault that it declares does not decrypt, even with the author's default",
  requires: ["damage-vault"],
  async run(context) {
    const { alpha } = context;
    const corrupt = await alpha.putInVault();
    await alpha.api.corruptVariable(corrupt.name);
    const task = alpha.runTask({ declares: [alpha.secrets.region, corrupt], env: { [envNameOf(corrupt)]: "default" } });
    expectStoppedBeforeUserCode(await withControl(context, task), "decrypt-failed");
  },
});
