import type { V1Pod } from "@kubernetes/client-node";
import { containerCommand, type Findings, probeCommand, type Steps } from "../../probe/protocol.ts";
import type { CloudTarget } from "../../probe/steps/cloud.ts";
import { timeouts } from "../../support/timeouts.ts";
import type { Release } from "../install/release.ts";
import { type SiteDefinition, standardSite, type TenantName } from "../install/site-definition.ts";
import type { TestEnvironment } from "../install/test-environment.ts";
import type { CloudTenant } from "../interfaces/cloud.ts";
import type { SecretName, ServiceAccountRef } from "../interfaces/names.ts";
import { podNameLabel } from "../interfaces/run-context.ts";
import { type BackendRead, backendReads, readAsLeoflow } from "../secrets/airflow-backend.ts";
import { envNameOf, type Fixtures, type Secret } from "../secrets/fixtures.ts";
import type { TaskDefinition, TenantApi, Verdict } from "../subjects/subject.ts";
import { describeFindings, describeOptions, describeSteps } from "./actions.ts";
import { expectAccepted } from "./checks.ts";
import { runOwnPod } from "./own-pod.ts";
import { describePod } from "./pod-snapshot.ts";
import type { Recorder } from "./recorder.ts";
import type { Task, TaskOptions } from "./task-types.ts";
import { RunningTask } from "./task.ts";
import { Worker, type WorkerHome } from "./worker.ts";

/** One tenant at one site, as a scenario acts on it. */
export class Tenant {
  readonly name: TenantName;
  readonly secrets: Fixtures;
  readonly cloud: CloudTenant;
  /** For the probe's cloud steps. */
  readonly cloudTarget: CloudTarget;
  readonly serviceAccount: ServiceAccountRef;
  readonly principal: string;
  private readonly testEnv: TestEnvironment;
  private readonly site: Release;
  private readonly definition: SiteDefinition;
  private readonly recorder: Recorder;

  constructor(testEnv: TestEnvironment, definition: SiteDefinition, name: TenantName, recorder: Recorder) {
    this.testEnv = testEnv;
    this.definition = definition;
    this.site = releaseOf(testEnv, definition);
    this.recorder = recorder;
    this.name = name;
    this.secrets = testEnv.fixtures[name];
    this.cloud = testEnv.tenants[name];
    this.cloudTarget = { vendor: testEnv.cloud.profile.vendor, access: this.cloud.access };
    this.serviceAccount = { namespace: this.site.placement.taskNamespace, name };
    this.principal = this.cloud.principal(this.serviceAccount);
  }

  get api(): TenantApi {
    return this.site.controlPlane.tenant(this.name);
  }

  /** Puts a fresh canary in the vault, under a name of its own unless one is given. */
  async putInVault(name = this.testEnv.uniqueName(), padding = ""): Promise<Secret> {
    const value = this.testEnv.canary() + padding;
    const verdict = await this.api.putVariable(name, value);
    if (!verdict.accepted) expectAccepted(verdict, `the variable ${name}`);
    this.recorder.did(`Put the variable ${name} in the vault of ${this.label}`, "stored");
    return { kind: "variable", name, value };
  }

  /** The same for a connection, whose password is the canary. */
  async putConnectionInVault(name = this.testEnv.uniqueName()): Promise<Secret> {
    const password = this.testEnv.canary();
    const fields = { conn_type: "http", host: "vault.example", login: "a", password, schema: "b", port: 1 };
    const verdict = await this.api.putConnection(name, fields);
    if (!verdict.accepted) expectAccepted(verdict, `the connection ${name}`);
    this.recorder.did(`Put the connection ${name} in the vault of ${this.label}`, "stored");
    return { kind: "connection", name, value: password, fields: { ...fields, extra: {} } };
  }

  /** Registers a task without running it. */
  register(options: TaskOptions): Promise<Verdict> {
    return this.recorder.doing(
      `Registered a task of ${this.label} that ${describeOptions(options)}`,
      () => this.api.register(this.define(options)),
      (verdict) => (verdict.accepted ? "accepted" : `status ${verdict.status}`),
    );
  }

  async startTask<S extends Steps, Later extends Steps>(
    options: TaskOptions<S, Later>,
  ): Promise<RunningTask<S, Later>> {
    const definition = this.define(options);
    const verdict = await this.api.register(definition);
    if (!verdict.accepted) expectAccepted(verdict, "the task");
    const attempt = await this.api.trigger(definition.dagId);
    const action = `Ran the task ${attempt.dagId} of ${this.label}, which ${describeOptions(options)}`;
    const progressed = this.recorder.did(action, "triggered");
    const task = new RunningTask<S, Later>(this.testEnv, this.site, this.api, attempt, progressed);
    this.record(async () => ({
      attempt: await this.api.status(task.attempt),
      taskLog: (await this.api.log(task.attempt)).split("\n"),
      ...(await describePod(this.testEnv.kube, task.pod)),
    }));
    return task;
  }

  async runTask<S extends Steps>(options: TaskOptions<S, never>): Promise<Task<S>> {
    return (await this.startTask(options)).finished();
  }

  /** A pod like this tenant's tasks, not yet created, whose command is the probe. */
  podShape(steps: Steps = {}): V1Pod {
    return this.site.podOf(this.name, this.testEnv.uniqueName(), containerCommand(steps));
  }

  /** Runs the probe in such a pod, with no agent before it. */
  runPod<S extends Steps>(
    steps: S,
    { owned = false, asWorker = false, nodeName }: { owned?: boolean; asWorker?: boolean; nodeName?: string } = {},
  ): Promise<Findings<S>> {
    const { kube, run } = this.testEnv;
    const pod = this.podShape(steps);
    if (asWorker && pod.metadata?.labels) {
      delete pod.metadata.labels["leoflow.io/run-id"];
      pod.metadata.labels["leoflow.io/warm-worker"] = "true";
    }
    if (pod.spec) pod.spec.nodeName = nodeName;
    this.record(() => describePod(kube, this.site.pods.find(podNameLabel, pod.metadata?.name ?? "")));
    return this.recorder.doing(
      `Ran ${owned ? "a Job's" : "a"} pod shaped like a ${asWorker ? "warm worker" : "task"} of ${this.label} (${describeSteps(steps)})`,
      () => runOwnPod<S>({ kube, pods: this.site.pods, signal: run.signal, pod, owned }),
      describeFindings,
    );
  }

  /** Has Airflow's own backend read these names in such a pod, as leoflow's agent would. The image must have it. */
  readWithAirflow(secrets: readonly SecretName[]): Promise<readonly BackendRead[]> {
    const { kube, run, uniqueName } = this.testEnv;
    const pod = this.site.podOf(this.name, uniqueName(), readAsLeoflow(secrets, { hash: true }));
    this.record(() => describePod(kube, this.site.pods.find(podNameLabel, pod.metadata?.name ?? "")));
    return this.recorder.doing(
      `Read ${secrets.map(({ name }) => name).join(", ")} with Airflow's backend, in a pod shaped like a task of ${this.label}`,
      () => runOwnPod({ kube, pods: this.site.pods, signal: run.signal, pod }).then(backendReads),
      (reads) => reads.map((read) => (read.outcome === "failed" ? read.code : read.outcome)).join(", "),
    );
  }

  /** A warm worker, not yet started, for a task definition of this name. Needs `runtime-metadata`. */
  worker(definition = this.testEnv.uniqueName()): Worker {
    const home: WorkerHome = {
      testEnv: this.testEnv,
      api: this.api,
      define: (options) => this.define(options),
      did: (action, outcome) => this.recorder.did(`${action} of ${this.label}`, outcome),
      findPod: (name) => this.site.pods.named(name),
      snapshot: (pod, attempts) =>
        this.record(async () => ({ attempts: await attempts(), ...(await describePod(this.testEnv.kube, pod())) })),
    };
    return new Worker(home, definition);
  }

  private get label(): string {
    return this.definition === standardSite ? this.name : `${this.name} (install ${this.definition.name})`;
  }

  private record(snapshot: () => Promise<Record<string, unknown>>): void {
    this.recorder.snapshots.add(snapshot);
    this.recorder.tenants.push({ site: this.definition, name: this.name });
  }

  private define({ declares, probe, later, alsoLookFor = [], shell, gated, ...rest }: TaskOptions): TaskDefinition {
    const first: Steps = {
      ...probe,
      environment: { do: "environment", hash: [...declares, ...alsoLookFor].map(envNameOf) },
    };
    return {
      ...rest,
      dagId: this.testEnv.uniqueName(),
      image: this.testEnv.cluster.image,
      command: shell ?? probeCommand(later ? [first, later] : [first]).join(" "),
      // A fixture also holds its value, which must not travel with the declaration.
      declares: declares.map(({ kind, name, required, vaultOnly }) => ({ kind, name, required, vaultOnly })),
      schedulingGate: gated ? "leoflow.io/conformance-hold" : undefined,
      timeoutSeconds: timeouts.podMs / 1000,
    };
  }
}

export function releaseOf(testEnv: TestEnvironment, definition: SiteDefinition): Release {
  const site = testEnv.sites.get(definition);
  if (!site) throw new Error(`the scenario uses the site "${definition.name}" without listing it under "sites"`);
  return site;
}
