import { defineScenario, expectResolved, expectThat, expectUnset } from "../../harness/api.ts";

export const optionalMiss = defineScenario({
  id: "fail-closed/optional-miss",
  claim: "A task runs without an optional name that is nowhere, and a warning names it",
  async run({ alpha, uniqueName }) {
    const absent = (["variable", "connection", "variable"] as const).map((kind) => ({ kind, name: uniqueName() }));
    const task = await alpha.runTask({ declares: [alpha.secrets.region, ...absent] });

    expectResolved(task, alpha.secrets.region);
    for (const secret of absent) {
      expectUnset(task, secret, "value-altered");
      const warning = new RegExp(`declared secrets unresolved.*${secret.kind} ${secret.name}`);
      expectThat(warning.test(`${task.log}\n${task.podLog}`), {
        code: "warning-missing",
        expected: `a warning that names the ${secret.kind} ${secret.name}`,
        seen: "none",
      });
    }
  },
});
