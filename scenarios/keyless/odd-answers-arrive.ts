import { defineScenario, expectThat, sha256 } from "../../harness/api.ts";
import { expectTrials } from "../shared/trials.ts";

export const oddAnswersArrive = defineScenario({
  id: "keyless/odd-answers-arrive",
  claim: "A value that is empty, padded or JSON, or that comes only at a second try, arrives from the store as it is",
  requires: ["agent-api"],
  first: true,
  emulated: true,
  async run(context) {
    for (const { program, what, hash, value = context.alpha.secrets.region.value } of await expectTrials(
      context,
      "odd-answer",
    )) {
      const expected = `${program} to export the store's value when ${what}`;
      expectThat(hash === sha256(value), { code: "value-altered", expected, seen: "another value" });
    }
  },
});
