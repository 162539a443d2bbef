import type { ScenarioContext } from "../../harness/api.ts";

/** What the control plane and admission give a task's container. */
export async function envOfTask({ alpha }: ScenarioContext): Promise<Record<string, string>> {
  const running = await alpha.startTask({ declares: [], gated: true });
  const env = (await running.createdPod())?.spec?.containers[0]?.env ?? [];
  await running.abandon();
  return Object.fromEntries(env.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]])));
}
