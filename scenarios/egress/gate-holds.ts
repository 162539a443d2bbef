import { defineScenario } from "../../harness/api.ts";
import { expectTrials } from "../shared/trials.ts";

export const gateHolds = defineScenario({
  id: "egress/gate-holds",
  claim: "The gate lets no task start while it sees no policy in force, or cannot reach its target to look",
  requires: ["agent-api"],
  first: true,
  emulated: true,
  async run(context) {
    await expectTrials(context, "gate");
  },
});
