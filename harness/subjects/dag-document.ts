import type { SecretKind } from "../interfaces/names.ts";
import type { Declaration, TaskDefinition } from "./subject.ts";

/** Of the one task in each of the harness's DAGs. */
export const taskId = "probe";

/** leoflow's dag.json. A key that leoflow lacks appears only if the task uses the capability behind it. */
export function dagDocument(task: TaskDefinition): Record<string, unknown> {
  const declared = (kind: SecretKind): unknown[] =>
    [...task.declares, ...(task.dagOnly ?? [])].filter((it) => it.kind === kind).map(entryOf);
  const listed = (kind: SecretKind): string[] | undefined =>
    task.dagOnly && task.declares.filter((it) => it.kind === kind).map(({ name }) => name);
  const execution = {
    service_account: task.serviceAccount,
    scheduling_gates: task.schedulingGate === undefined ? undefined : [task.schedulingGate],
  };
  return {
    schema_version: "1.0",
    dag_id: task.dagId,
    dag_version: "1",
    image: task.image,
    connections: declared("connection"),
    variables: declared("variable"),
    tasks: [
      {
        task_id: taskId,
        type: "bash",
        entrypoint: task.command,
        retries: 0,
        execution_timeout_seconds: task.timeoutSeconds,
        connections: listed("connection"),
        variables: listed("variable"),
        env: task.env,
        task_definition: task.workerDefinition,
        execution: Object.values(execution).some(Boolean) ? execution : undefined,
      },
    ],
    ...task.extraDagKeys,
  };
}

function entryOf({ name, required, vaultOnly }: Declaration): unknown {
  return required || vaultOnly ? { name, required, vault_only: vaultOnly } : name;
}
