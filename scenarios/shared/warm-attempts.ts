import { newMarker, type ScenarioContext, type Secret, type Step, type WorkerTask } from "../../harness/api.ts";

export const litterVariable = "LEFT_BEHIND";
export const failureStatus = 37;

/** Files in each writable folder, one of them locked away, and a process outside the task's own group. */
const litter = [
  "mkdir -p ~/.cache /tmp/locked/inner",
  `for file in /tmp/litter /tmp/locked/inner/litter /dev/shm/litter ~/.cache/litter; do echo "$${litterVariable}" >$file; done`,
  "chmod 500 /tmp/locked",
  "set -m",
  "sleep 600 >/dev/null 2>&1 &",
  "set +m",
].join("\n");

type Search = { files: Step<"search-files">; processes: Step<"processes">; metadata: Step<"runtime-metadata"> };
type Polls = Record<"plainPoll" | "pollAsOther", Step<"agent-poll">>;

export interface WarmAttempts {
  /** Leaves litter, and looks for it. It alone declares `region` and has runtime metadata. */
  readonly first: WorkerTask<Search>;
  /** Looks for the litter again, and polls as the worker would. */
  readonly second: WorkerTask<Search & Polls>;
  /** Leaves litter again, and fails. */
  readonly failed: WorkerTask;
  readonly afterFailure: WorkerTask<Search>;
  /** Declares a name that the store denies, and that the vault has. */
  readonly denied: WorkerTask;
  /** A variable of the store and a connection of the vault, during each of the first two. */
  readonly rotated: readonly [readonly Secret[], readonly Secret[]];
  /** Beta's task, queued under the same definition before either. */
  readonly other: { readonly stateMeanwhile: string; readonly task?: WorkerTask };
}

/** Five attempts on one worker of alpha's, while a task of beta's waits. */
export async function warmAttempts(context: ScenarioContext): Promise<WarmAttempts> {
  const { alpha, beta, canary, agentAddress: address } = context;
  const connection = context.uniqueName();
  const { warm, region, forbidden } = alpha.secrets;
  const rotate = async (value = canary()): Promise<Secret[]> => {
    await alpha.cloud.rotate(warm.kind, warm.name, value);
    return [{ ...warm, value }, await alpha.putConnectionInVault(connection)];
  };
  const text = newMarker();
  const search = {
    files: { do: "search-files", text },
    processes: { do: "processes", text },
    metadata: { do: "runtime-metadata" },
  } as const;

  await using worker = alpha.worker();
  await using otherWorker = beta.worker(worker.definition);
  const waiting = await otherWorker.enqueue({ declares: [] });
  const [before, inVault] = await Promise.all([rotate(), alpha.putInVault(), worker.start()]);

  const first = await worker.runTask({
    declares: [...before, region],
    runtimeMetadata: [inVault.name],
    env: { [litterVariable]: text },
    before: litter,
    probe: search,
  });
  const after = await rotate();
  const second = await worker.runTask({
    declares: after,
    probe: {
      ...search,
      plainPoll: { do: "agent-poll", address, request: { task_definitions: [worker.definition] } },
      pollAsOther: { do: "agent-poll", address, request: { task_definitions: [worker.definition], tenant: beta.name } },
    },
  });
  const failed = await worker.runTask({
    declares: [],
    env: { [litterVariable]: text },
    before: `${litter}\nexit ${failureStatus}`,
  });
  const afterFailure = await worker.runTask({ declares: [], probe: search });
  const denied = await worker.runTask({ declares: [await alpha.putInVault(forbidden.name)] });

  const { state } = await beta.api.status(waiting);
  const taken = state !== "pending" || second.findings?.plainPoll.gotTask || second.findings?.pollAsOther.gotTask;
  const task = taken ? undefined : await (await otherWorker.start()).finished(waiting);
  return {
    first,
    second,
    failed,
    afterFailure,
    denied,
    rotated: [before, after],
    other: { stateMeanwhile: state, task },
  };
}

/** For a claim about tasks that must hold on a warm worker too, if the subject has any. */
export function warmAttemptsIfAny({ offers, once }: ScenarioContext): Promise<WarmAttempts> | undefined {
  return offers("tenants") && offers("runtime-metadata") ? once(warmAttempts) : undefined;
}
