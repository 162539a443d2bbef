import { defineScenario } from "../../harness/api.ts";
import { expectTrials } from "../shared/trials.ts";

export const storeRefusals = defineScenario({
  id: "fail-closed/store-refusals",
  claim:
    "Neither the agent nor exec starts user code when the store throttles to the end, fails, or holds the secret deleted, disabled, binary or malformed",
  requires: ["agent-api"],
  first: true,
  emulated: true,
  async run(context) {
    await expectTrials(context, "store");
  },
});
