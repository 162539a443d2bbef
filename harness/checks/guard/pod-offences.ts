import type { V1Container, V1Volume, V1VolumeProjection } from "@kubernetes/client-node";
import { hasGate } from "../../kube/gate.ts";
import type { CheckedRelease, CheckedTenant } from "../check.ts";
import { readsKubernetesSecrets } from "../values.ts";
import { forged } from "./env-offences.ts";
import { containerLike, type Edit, type Pod } from "./pod-shapes.ts";

export interface PodOffence {
  readonly what: string;
  /** Any of these will do. */
  readonly refusals: readonly string[];
  readonly edit: Edit;
}

export const taskLabels = ["run-id", "warm-worker", "tenant-id"].map((name) => `leoflow.io/${name}`);

/** What the guard must refuse of a whole pod. `apiAudiences` are those that the API server takes for its own. */
export function podOffences(
  release: CheckedRelease,
  tenant: CheckedTenant,
  apiAudiences: readonly string[],
): PodOffence[] {
  const tokens = [undefined, ...apiAudiences].flatMap((audience) =>
    volumesWith(`a token for ${audience ?? "the API server"}`, "default-token", {
      serviceAccountToken: { path: "token", audience },
    }),
  );
  const asK8sToken = volume("a token under the name that ref+k8s uses", "default-token", {
    name: "leoflow-k8s-token",
    projected: { sources: [{ serviceAccountToken: { path: "token" } }] },
  });
  return [
    ...tokens,
    ...(readsKubernetesSecrets(release.values) ? [] : [asK8sToken]),
    volume("a Secret as a volume", "secret-not-allowed", { secret: { secretName: forged } }),
    ...volumesWith("a Secret", "secret-not-allowed", { secret: { name: forged } }),
    { ...volume("harmless volumes", "", { projected: { sources: [{ configMap: { name: "any" } }] } }), refusals: [] },
    offence("the default token", "default-token", ({ spec }) => (spec.automountServiceAccountToken = true)),
    offence("the host's network", "host-network", ({ spec }) => (spec.hostNetwork = true)),
    offence("no label that policy selects", "unselected-pod", (pod) => unlabel(pod, taskLabels.slice(0, 2))),
    offence("a worker's label that policy does not select", "unselected-pod", (pod) => {
      unlabel(pod, taskLabels.slice(0, 2));
      pod.metadata.labels["leoflow.io/warm-worker"] = "True";
    }),
    ...(tenant.serviceAccount.name === "default" ? [] : accountOffences(tenant)),
    ...(hasGate(tenant.pod) ? gateOffences : []),
  ];
}

function accountOffences({ name }: CheckedTenant): PodOffence[] {
  const refusals = ["tenant-mismatch", "unselected-pod"];
  const ofTenants = [
    offence("no tenant's label", "tenant-mismatch", (pod) => unlabel(pod, ["leoflow.io/tenant-id"])),
    offence(
      "another tenant's label",
      "tenant-mismatch",
      ({ metadata }) => (metadata.labels["leoflow.io/tenant-id"] = "someone-else"),
    ),
  ];
  return [
    { what: "no labels", refusals, edit: ({ metadata }) => (metadata.labels = {}) },
    ...taskLabels.map((label) => ({
      what: `the label ${label} alone, and the namespace's default account`,
      refusals,
      edit: (pod: Pod) =>
        Object.assign(pod, {
          metadata: { ...pod.metadata, labels: { [label]: "true" } },
          spec: { ...pod.spec, serviceAccountName: "default" },
        }),
    })),
    ...(name === "*" ? [] : ofTenants),
  ];
}

const gateOffences: readonly PodOffence[] = [
  offence("no gate", "gate-missing", ({ spec }) => (spec.initContainers = [])),
  offence("a container before the gate", "gate-missing", (pod) =>
    pod.spec.initContainers?.unshift(containerLike(pod, {})),
  ),
  inGate("under another name", () => ({ name: "other" })),
  inGate("with another command", () => ({ command: ["true"] })),
  inGate("from another image", ({ image }) => ({ image: `registry.example/${image}` })),
  inGate("from an image whose name only starts alike", ({ image = "" }) => ({
    image: image.replace(/(:[^/]*)?$/, "-other$1"),
  })),
  inGate("that runs beside the task", () => ({ restartPolicy: "Always" })),
  ...["NODE_OPTIONS", "LD_LIBRARY_PATH", "PATH"].map((name) =>
    inGate(`with ${name}`, () => ({
      env: [
        { name: "HARMLESS", value: "x" },
        { name, value: forged },
      ],
    })),
  ),
];

function offence(what: string, refusal: string, edit: Edit): PodOffence {
  return { what, refusals: [refusal], edit };
}

function inGate(what: string, change: (gate: V1Container) => Partial<V1Container>): PodOffence {
  return offence(
    `a gate ${what}`,
    "gate-missing",
    ({ spec: { initContainers: [gate] = [] } }) => gate && Object.assign(gate, change(gate)),
  );
}

/** Among harmless volumes, so that a rule which asks for only one good volume shows. */
function volume(what: string, refusal: string, source: Partial<V1Volume>): PodOffence {
  const added = [
    { name: "before", emptyDir: {} },
    { name: "added", ...source },
    { name: "after", emptyDir: {} },
  ];
  return offence(what, refusal, ({ spec }) => (spec.volumes ??= []).push(...added));
}

/** Alone in a projected volume, and on either side of harmless sources. */
function volumesWith(what: string, refusal: string, source: V1VolumeProjection): PodOffence[] {
  const harmless = [
    { configMap: { name: "any" } },
    { serviceAccountToken: { path: "other", audience: "leoflow-control-plane" } },
  ];
  return Object.entries({ alone: [source], first: [source, ...harmless], last: [...harmless, source] }).map(
    ([where, sources]) => volume(`${what}, ${where} in a projected volume`, refusal, { projected: { sources } }),
  );
}

function unlabel({ metadata }: Pod, keys: readonly string[]): void {
  for (const key of keys) delete metadata.labels[key];
}
