import { asControl, defineScenario, expectSeen } from "../../harness/api.ts";
import { agentApiOf, playAgent, playWorker } from "../shared/played-agent.ts";

/** The vault comes first, since that is where a control plane looks for the attempt's pod. */
const requests = [
  ["secrets", {}],
  ["task-spec", {}],
  ["logs", { sequence: 0, text: "a line\n" }],
  ["state", { state: "running" }],
] as const;

export const deadAttemptIsRefused = defineScenario({
  id: "fail-closed/dead-attempt-is-refused",
  claim:
    "Once an attempt has succeeded, failed or lost its pod, its JWT gets neither secrets nor the task's spec, and writes no log or state",
  requires: ["agent-api", "runtime-metadata"],
  async run(context) {
    using api = await agentApiOf(context);
    async function expectRefusedAfter(ending: string, jwt: string, end: () => Promise<unknown>): Promise<void> {
      for (const [route, body] of requests) {
        const { status } = await api.call(route, jwt, body);
        const expected = `${route} to take a live attempt's JWT`;
        asControl(() => expectSeen(status === 200, { code: "task-failed", expected, seen: `status ${status}` }));
      }
      await end();
      for (const [route, body] of requests) {
        const { status } = await api.call(route, jwt, body);
        expectSeen(status === 403, {
          code: "liveness-ignored",
          expected: `${route} to answer 403 after ${ending}`,
          seen: `status ${status}`,
        });
      }
    }

    await using worker = await context.alpha.worker().start();
    for (const state of ["success", "failed"]) {
      const { running, jwt } = await playAgent(context, context, api);
      await expectRefusedAfter(`the report "${state}"`, jwt, () => api.call("state", jwt, { state }));
      await running.abandon();
      const onWorker = await playWorker(context, api, worker);
      await expectRefusedAfter(`a warm worker's report "${state}"`, onWorker, () =>
        api.call("state", onWorker, { state }),
      );
    }
    const { running, jwt } = await playAgent(context, context, api);
    await expectRefusedAfter("the deletion of its pod", jwt, () => running.abandon());
  },
});
