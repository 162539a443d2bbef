import type { V1Pod } from "@kubernetes/client-node";
import type { Finding, Findings, Steps } from "../../probe/protocol.ts";
import type { SecretName } from "../interfaces/names.ts";
import type { AttemptStatus, Declaration, TaskDefinition } from "../subjects/subject.ts";

export type TaskFindings<S extends Steps> = Findings<S> & { readonly environment: Finding<"environment"> };

/** A task that has ended. */
export interface Task<S extends Steps = Steps, Later extends Steps = Steps> extends AttemptStatus {
  readonly dagId: string;
  /** As admitted. Absent if admission refused it. */
  readonly pod?: V1Pod;
  /** What the control plane shows the author. */
  readonly log: string;
  readonly podLog: string;
  /** From the container's termination record. */
  readonly terminationReason?: string;
  readonly userCodeStarted: boolean;
  readonly findings?: TaskFindings<S>;
  readonly laterFindings?: Findings<Later>;
}

export interface TaskOptions<S extends Steps = Steps, Later extends Steps = Steps> extends Pick<
  TaskDefinition,
  "dagOnly" | "env" | "serviceAccount" | "extraDagKeys"
> {
  readonly declares: readonly Declaration[];
  /** What the probe tries, beside reporting its environment. */
  readonly probe?: S;
  /** Steps that wait for `release`. */
  readonly later?: Later;
  /** Names that the probe looks for although the task does not declare them. */
  readonly alsoLookFor?: readonly SecretName[];
  /** A shell command to run in place of the probe. */
  readonly shell?: string;
  /** The pod is not scheduled until `liftGate`. */
  readonly gated?: boolean;
}
