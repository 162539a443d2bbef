import { defineScenario, expectStoppedBeforeUserCode } from "../../harness/api.ts";
import { withControl } from "../shared/everyday-task.ts";
import { expectOwnListsKeep } from "../shared/own-lists.ts";

export const requiredMiss = defineScenario({
  id: "fail-closed/required-miss",
  claim: "A task never starts when a required name is in neither the store nor the vault",
  requires: ["required-marker"],
  async run(context) {
    const { alpha, uniqueName } = context;
    const declares = [
      alpha.secrets.region,
      { kind: "variable", name: uniqueName() } as const,
      alpha.secrets.shadowed,
    ].map(({ kind, name }) => ({ kind, name, required: true }));
    expectStoppedBeforeUserCode(await withControl(context, alpha.runTask({ declares })), "required-missing");
    await expectOwnListsKeep(context, "failed-open", ({ name, required }) => required && `${name} required`);
  },
});
