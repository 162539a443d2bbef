import { defineScenario } from "../../harness/api.ts";
import { expectTrials } from "../shared/trials.ts";

export const gateHolds = defineScenario({
  id: "egress/gate-holds",
  claim: "The gate lets no task start while its target is out of reach, so that it cannot see policy in force",
  requires: ["agent-api"],
  first: true,
  emulated: true,
  async run(context) {
    await expectTrials(context, "gate");
  },
});
