import { defineScenario, expectNone } from "../../harness/api.ts";
import { withControl } from "../shared/everyday-task.ts";
import { expectTrials, trials } from "../shared/trials.ts";

export const nothingPrinted = defineScenario({
  id: "keyless/nothing-printed",
  claim:
    "Neither the agent nor exec prints a value, or a credential that the cloud gave it, whether it succeeds or fails",
  requires: ["agent-api"],
  first: true,
  emulated: true,
  async run(context) {
    const tried = await withControl(context, context.once(trials));
    const leaks = tried.flatMap(({ program, what, output, leakedCredential, marker }) => {
      if (leakedCredential) return `a cloud credential from ${program} when ${what}`;
      return context.canaries.foundIn(output) || (marker && output.includes(marker))
        ? `a value from ${program} when ${what}`
        : [];
    });
    expectNone(leaks.slice(0, 3), "secret-in-log", "no value or credential in the output");
    await expectTrials(context, "warning");
    context.observe("outputs searched", tried.length);
  },
});
