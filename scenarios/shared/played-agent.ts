import { expectThat, type ScenarioContext, type Site, type TaskOptions, Unprovable } from "../../harness/api.ts";

type AgentApi = NonNullable<Awaited<ReturnType<Site["openAgentApi"]>>>;

export interface PlayedAgent {
  readonly running: Awaited<ReturnType<Site["alpha"]["startTask"]>>;
  readonly jwt: string;
}

export const controlPlaneAudience = "leoflow-control-plane";

export async function agentApiOf(site: Site): Promise<AgentApi> {
  const api = await site.openAgentApi();
  if (!api) throw new Unprovable("the agents' API cannot be called from outside a pod");
  return api;
}

/** Starts a task whose pod is never scheduled, and exchanges that pod's token, as its agent would. */
export async function playAgent(
  context: ScenarioContext,
  { alpha }: Site,
  api: AgentApi,
  options: TaskOptions = { declares: [] },
): Promise<PlayedAgent> {
  const running = await alpha.startTask({ ...options, gated: true });
  const pod = await running.createdPod();
  expectThat(pod, { code: "task-failed", expected: "the task's pod", seen: "none" });
  const { jwt, status } = await api.call(
    "exchange",
    await context.requestToken(alpha.serviceAccount, controlPlaneAudience, pod),
  );
  expectThat(jwt, { code: "task-failed", expected: "a JWT for the pod's own token", seen: `status ${status}` });
  return { running, jwt };
}

/** Polls as that running worker, for a task that the worker itself does not ask for. Gives the attempt's JWT. */
export async function playWorker(
  { alpha, requestToken }: ScenarioContext,
  api: AgentApi,
  worker: ReturnType<Site["alpha"]["worker"]>,
): Promise<string> {
  const queue = alpha.worker();
  await queue.enqueue({ declares: [] });
  const exchanged = await api.call(
    "exchange",
    await requestToken(alpha.serviceAccount, controlPlaneAudience, worker.pod),
  );
  const { jwt, status } = await api.call("poll", exchanged.jwt ?? "", { task_definitions: [queue.definition] });
  expectThat(jwt, { code: "task-failed", expected: "a task for a worker's poll", seen: `status ${status}` });
  return jwt;
}
