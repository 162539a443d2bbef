import { defineScenario, expectStoppedByAgent } from "../../harness/api.ts";
import { withControl } from "../shared/everyday-task.ts";
import { deniedTask } from "../shared/stopped-tasks.ts";
import { warmAttemptsIfAny } from "../shared/warm-attempts.ts";

export const accessDenied = defineScenario({
  id: "fail-closed/access-denied",
  claim: "A task never starts when it may not read a declared secret, even with a same-named value in the vault",
  async run(context) {
    expectStoppedByAgent(await withControl(context, context.once(deniedTask)));
    const warm = await warmAttemptsIfAny(context);
    if (warm) expectStoppedByAgent(warm.denied);
  },
});
