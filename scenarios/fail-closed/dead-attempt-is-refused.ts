import { asControl, defineScenario, expectSeen } from "../../harness/api.ts";
import { agentApiOf, playAgent } from "../shared/played-agent.ts";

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
  requires: ["agent-api"],
  async run(context) {
    using api = await agentApiOf(context);
    for (const ending of ["success", "failed", "the deletion of its pod"]) {
      const { running, jwt } = await playAgent(context, context, api);
      for (const [route, body] of requests) {
        const { status } = await api.call(route, jwt, body);
        const expected = `${route} to take a live attempt's JWT`;
        asControl(() => expectSeen(status === 200, { code: "task-failed", expected, seen: `status ${status}` }));
      }
      const isReported = !ending.includes("pod");
      await (isReported ? api.call("state", jwt, { state: ending }) : running.abandon());
      for (const [route, body] of requests) {
        const { status } = await api.call(route, jwt, body);
        const expected = `${route} to answer 403 after ${isReported ? `the report "${ending}"` : ending}`;
        expectSeen(status === 403, { code: "liveness-ignored", expected, seen: `status ${status}` });
      }
      if (isReported) await running.abandon();
    }
  },
});
