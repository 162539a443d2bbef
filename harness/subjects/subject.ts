import type { ChartValues } from "../interfaces/cloud.ts";
import type { Endpoint } from "../interfaces/endpoint.ts";
import type { SecretKind } from "../interfaces/names.ts";
import type { RunContext } from "../interfaces/run-context.ts";
import type { Kube } from "../kube/kube.ts";

/** What a subject may lack. A scenario that needs a missing capability is skipped. */
export type SubjectCapability =
  | "required-marker"
  | "vault-only-marker"
  | "tenants"
  /** A pod can be held while its attempt is ended. */
  | "revoke-attempt"
  /** The harness can start more control planes, each with settings of its own. */
  | "reconfigure"
  /** The harness can play the agent's control plane, and sign that control plane's tokens. */
  | "agent-api"
  | "damage-vault"
  | "references"
  | "runtime-metadata";

export interface Declaration {
  readonly kind: SecretKind;
  readonly name: string;
  readonly required?: boolean;
  readonly vaultOnly?: boolean;
}

/** A DAG of one task. */
export interface TaskDefinition {
  readonly dagId: string;
  readonly image: string;
  /** Run by `bash -c`. */
  readonly command: string;
  readonly declares: readonly Declaration[];
  /** What the DAG declares beside those. The task then lists its own, which may be none. */
  readonly dagOnly?: readonly Declaration[];
  readonly env?: Readonly<Record<string, string>>;
  readonly serviceAccount?: string;
  /** The pod is created with this scheduling gate, so that it waits until the harness lifts it. */
  readonly schedulingGate?: string;
  /** More top-level keys of the DAG, as a mistaken or hostile author would write them. */
  readonly extraDagKeys?: Readonly<Record<string, unknown>>;
  readonly timeoutSeconds: number;
  /** A warm worker that takes this task definition runs the task, which gets no pod. Needs `runtime-metadata`. */
  readonly workerDefinition?: string;
}

export interface Attempt {
  readonly dagId: string;
  readonly runId: string;
}

export interface AttemptStatus {
  readonly state: "pending" | "running" | "success" | "failed";
  readonly failureReason?: string;
}

export function hasEnded({ state }: AttemptStatus): boolean {
  return state === "success" || state === "failed";
}

/** The answer to a write that the subject may turn down. Any other failure is thrown. */
export type Verdict =
  { readonly accepted: true } | { readonly accepted: false; readonly status: number; readonly message: string };

export type WorkerVerdict =
  { readonly accepted: true; readonly podName: string } | Extract<Verdict, { accepted: false }>;

export interface VaultConnection {
  readonly conn_type: string;
  readonly host?: string;
  readonly login?: string;
  readonly password?: string;
  readonly schema?: string;
  readonly port?: number;
  readonly extra?: string;
}

/** A control plane's REST API, signed in as one tenant's administrator. */
export interface TenantApi {
  putVariable(key: string, value: string): Promise<Verdict>;
  /** Sends the request in this encoding. Needs `references`. */
  putEncodedVariable(key: string, value: string, encoding: "utf8" | "latin1"): Promise<Verdict>;
  putConnection(id: string, connection: VaultConnection): Promise<Verdict>;
  /** Registers and unpauses. */
  register(task: TaskDefinition): Promise<Verdict>;
  trigger(dagId: string): Promise<Attempt>;
  status(attempt: Attempt): Promise<AttemptStatus>;
  log(attempt: Attempt): Promise<string>;
  /** Ends the attempt and leaves its pod running. */
  revoke(attempt: Attempt): Promise<void>;
  /** Makes the vault fail when it reads this variable. Needs `damage-vault`. */
  damageVariable(key: string): Promise<void>;
  /** Leaves the vault working, with the row of this name, of either kind, such that it does not decrypt. Needs `damage-vault`. */
  corruptVariable(key: string): Promise<void>;
  /** The API's whole answer to a read of the variable. */
  showVariable(key: string): Promise<string>;
  /** The API's whole answer to a read of the attempt's run. */
  history(attempt: Attempt): Promise<string>;
  /** Needs `runtime-metadata`. */
  putWorkerDefinition(name: string, runtimeMetadata: readonly string[]): Promise<void>;
  /** Has the control plane create a warm worker's pod. Needs `runtime-metadata`. */
  startWorker(image: string, workerDefinition: string): Promise<WorkerVerdict>;
}

/** Where a control plane finds runtime metadata. */
export interface MetadataSettings {
  readonly secrets: "vault" | "env" | "noop";
  readonly environment: "env" | "noop";
  /** Added to the control plane's own environment. */
  readonly env: Readonly<Record<string, string>>;
}

/** Where a control plane runs, and the chart release that it serves. */
export interface SubjectPlacement {
  /** Both exist already. */
  readonly controlNamespace: string;
  readonly taskNamespace: string;
  /** The chart's release. Its ConfigMap is in `controlNamespace`, under the same name. */
  readonly release: string;
  readonly tenants: readonly string[];
  /** A tenant's id is its name, unless it is here. */
  readonly tenantIds?: Readonly<Record<string, string>>;
  readonly image: string;
  readonly imagePullSecrets: { name?: string }[];
  readonly secretLivenessMode: "enforce" | "observe";
  /** Replaces the `LEOFLOW_SECRETS_BACKEND_KWARGS` of task pods, unchecked, to set up a bad configuration. */
  readonly backendKwargsOverride?: string;
  readonly metadata?: MetadataSettings;
}

export interface ControlPlane {
  /** Where agents dial it. */
  readonly agentEndpoint: Endpoint;
  /** Where a pod would dial its REST API. */
  readonly restEndpoint?: Endpoint;
  tenant(name: string): TenantApi;
  /** Makes it take up the release's ConfigMap as it is now, and keep its data. A subject with `references` has it. */
  reload?(): Promise<void>;
  /** Every byte of its database. A subject with `runtime-metadata` has it. */
  readDatabase?(): Promise<Buffer>;
  /** A subject with `agent-api` has it. */
  openAgentApi?(): Promise<AgentApi>;
}

/** The agents' API, as the harness calls it from outside any pod. */
export interface AgentApi extends Disposable {
  /** `rest` reads an absent variable through the REST API, and with no `body` a `poll` takes no task. */
  call(
    route: "exchange" | "task-spec" | "secrets" | "state" | "logs" | "poll" | "rest",
    token: string,
    body?: object,
  ): Promise<{ readonly status: number; readonly jwt?: string; readonly declared?: readonly Declaration[] }>;
  /** Has the API server refuse the control plane's reads of pods, until this is disposed of. Its other tasks suffer too. */
  hidePods(): Promise<AsyncDisposable>;
  /** Signs in to the REST API as an administrator. */
  userJwt(): Promise<string>;
  /** The JWT as the control plane would have signed it with other claims, or as somebody with another key would. */
  reissue(jwt: string, changes: object, signer?: "own key" | "another key" | "no key"): Promise<string>;
}

/** Where a subject that was installed before the run is. It has one tenant, which the run uses as its first. */
export interface Installation {
  readonly serverNamespace: string;
  readonly taskNamespace: string;
  /** The value of `leoflow.io/tenant-id` on that tenant's pods. */
  readonly tenantId: string;
}

export interface Subject {
  readonly name: "reference" | "leoflow";
  readonly version: string;
  readonly capabilities: readonly SubjectCapability[];
  /** By the name of the site that each stands for. The standard site has one. */
  readonly installed?: Readonly<Record<string, Installation>>;
  /** What the chart must know of this control plane: how to select it and who creates task pods. */
  chartValues(placement: SubjectPlacement): ChartValues;
  /** The objects that `prepare` and `start` would create, a line each, for `--dry-run`. */
  describe(placement: SubjectPlacement, runId: string): readonly string[];
  /** Creates what the chart's install needs to be there first. */
  prepare?(placement: SubjectPlacement, kube: Kube, run: RunContext): Promise<void>;
  /** Resolves when every tenant can be used. The chart is installed by then, and its pods may still be starting. */
  start(placement: SubjectPlacement, kube: Kube, run: RunContext): Promise<ControlPlane>;
}
