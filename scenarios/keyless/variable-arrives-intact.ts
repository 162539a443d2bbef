import { defineScenario, expectResolved } from "../../harness/api.ts";
import { everydayTask } from "../shared/everyday-task.ts";

export const variableArrivesIntact = defineScenario({
  id: "keyless/variable-arrives-intact",
  claim: "A declared variable reaches the task byte for byte",
  async run({ once, alpha }) {
    const { task, large } = await once(everydayTask);
    for (const secret of [alpha.secrets.region, ...large]) expectResolved(task, secret);
  },
});
