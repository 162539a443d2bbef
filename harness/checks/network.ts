import { NetworkingV1Api, type V1NetworkPolicy } from "@kubernetes/client-node";
import type { Violation } from "../claims/outcomes.ts";
import { editPolicy } from "../claims/snippets.ts";
import { podNameLabel, runLabel } from "../interfaces/run-context.ts";
import { selects } from "../kube/selectors.ts";
import {
  contains,
  describePods,
  type Direction,
  type Flow,
  flowsBeyond,
  nameOf,
  type Rule,
  rulesOf,
} from "../network/flows.ts";
import { isChartsOwn, spareTasks } from "../network/spare-tasks.ts";
import { findLabels, type Requirements, requirementsOf } from "../network/labels.ts";
import { askedEgress, metadataRanges } from "./asked-egress.ts";
import type { CheckedRelease, CheckedTenant, CheckResult, Finding } from "./check.ts";
import { isSelected, type ReleaseValues } from "./values.ts";

interface PodKind {
  readonly what: string;
  readonly tenant: string;
  readonly namespace: string;
  /** Every set of labels that such a pod can have. */
  readonly labels: Requirements;
  /** The same with any other label, which the guard admits too. None may take the pod out of every policy. */
  readonly withAnyLabel?: Requirements;
}

/** These differ from task to task, so a policy for any value of them counts. */
const taskKeys = ["run-id", "dag-id", "task-id", "try-number"].map((name) => `leoflow.io/${name}`);

/** All that the policies leave open for any task or warm worker, in each direction, is what the values ask for. */
export async function networkMatchesValues(release: CheckedRelease): Promise<CheckResult> {
  const api = release.kube.config.makeApiClient(NetworkingV1Api);
  const namespaces = new Set(release.tenants.map(({ serviceAccount }) => serviceAccount.namespace));
  const lists = await Promise.all([...namespaces].map((namespace) => api.listNamespacedNetworkPolicy({ namespace })));
  return judgePolicies(
    release,
    lists.flatMap(({ items }) => items),
  );
}

export function judgePolicies(release: CheckedRelease, policies: readonly V1NetworkPolicy[]): CheckResult {
  const kinds = release.tenants.flatMap((tenant) => podKindsOf(tenant, policies, release.values));
  const violations = kinds.flatMap((kind) =>
    (["Egress", "Ingress"] as const)
      .flatMap((direction) => judgeKind(release, kind, direction, policies))
      .map((violation): Finding => ({ ...violation, tenants: [kind.tenant] })),
  );
  const overreaching = policies.filter(
    (policy) => isChartsOwn(policy) && selects(policy.spec?.podSelector ?? {}) && !isSelected(release.values),
  );
  for (const policy of overreaching) {
    violations.push({
      code: "pod-changed",
      expected: "the chart's policies to leave other pods alone",
      seen: `${nameOf(policy)} select a pod with no labels`,
      fix: "Restore the policy with `helm upgrade`.",
    });
  }
  const asked = askedEgress(release, "").map(({ purpose }) => purpose);
  return {
    // One wide rule shows for each tenant and kind of pod.
    violations: [...Map.groupBy(violations, ({ code, fix }) => `${code} ${fix}`).values()].flatMap((same) =>
      same.slice(0, 1).map((first) => ({
        ...first,
        tenants: first.tenants && [...new Set(same.flatMap(({ tenants = [] }) => tenants))],
      })),
    ),
    observations: [
      { name: "policies read", value: policies.map(nameOf).join(", ") },
      { name: "egress that the values ask for", value: [...new Set(asked)].join(", ") },
    ],
  };
}

function podKindsOf(
  { name, pod, serviceAccount: { namespace } }: CheckedTenant,
  policies: readonly V1NetworkPolicy[],
  { taskPodSelectors: selectors, probe }: ReleaseValues,
): PodKind[] {
  // Our own pods have these, and real tasks may or may not.
  const optional = Object.keys(probe?.podLabels ?? {});
  const shared = Object.entries(pod.metadata?.labels ?? {}).filter(
    ([key]) => ![...taskKeys, ...optional, podNameLabel, runLabel].includes(key),
  );
  const mentioned = policies.flatMap(({ spec }) => requirementsOf(spec?.podSelector)).map(({ key }) => key);
  const kind = (what: string, own: Requirements, free: readonly string[] = []): PodKind => {
    const present = [...requirementsOf({ matchLabels: Object.fromEntries(shared) }), ...own];
    const absent = mentioned.filter(
      (key) => ![...free, ...optional].includes(key) && !present.some((each) => each.key === key),
    );
    return {
      what,
      tenant: name,
      namespace,
      labels: [...present, ...absent.map((key) => ({ key, operator: "DoesNotExist" }))],
      withAnyLabel: present,
    };
  };
  const whose = name === "*" ? "" : ` of ${name}`;
  return [
    // The guard asks a task for its run's id alone.
    kind(`a task${whose}`, [{ key: "leoflow.io/run-id", operator: "Exists" }], taskKeys),
    kind(`a warm worker${whose}`, requirementsOf({ matchLabels: { "leoflow.io/warm-worker": "true" } })),
    ...selectors.map((selector, index) => ({
      what: `a pod of taskPodSelectors[${index}]`,
      tenant: name,
      namespace,
      // Its other labels are its maker's, so a policy for any of them counts. The harness's own are nobody's.
      labels: [...requirementsOf(selector), { key: podNameLabel, operator: "DoesNotExist" }],
    })),
  ];
}

function judgeKind(
  release: CheckedRelease,
  kind: PodKind,
  direction: Direction,
  all: readonly V1NetworkPolicy[],
): Violation[] {
  const selectorOf = ({ spec }: V1NetworkPolicy): Requirements => requirementsOf(spec?.podSelector);
  const near = all.filter(
    ({ metadata, spec }) => metadata?.namespace === kind.namespace && spec?.policyTypes?.includes(direction),
  );
  const escaping = findLabels(kind.withAnyLabel ?? kind.labels, near.map(selectorOf));
  if (escaping) {
    const code = direction === "Egress" ? "policy-not-enforced" : "ingress-open";
    const expected = `a NetworkPolicy to restrict the ${direction.toLowerCase()} of ${kind.what}`;
    return [{ code, expected, seen: `that none selects ${describePods(escaping)}` }];
  }
  const policies = near.filter((policy) => findLabels([...kind.labels, ...selectorOf(policy)], []));

  const asked = direction === "Egress" ? askedEgress(release, kind.namespace) : [];
  const tooWide = policies.flatMap((policy) => {
    const fix = spareTasks(policy, policies, release.values.taskPodSelectors);
    return beyondAsked(release, kind, direction, policy, asked).map((it) => ({ ...it, fix: fix ?? it.fix }));
  });
  const always = policies.filter((policy) => !findLabels(kind.labels, [selectorOf(policy)]));
  const open = always.flatMap((policy) => rulesOf(policy, direction));
  const tooNarrow = asked.flatMap((rule): Violation[] => {
    const [flow] = rule.optional ? [] : flowsBeyond(rule, open);
    const code = rule.purpose === "DNS" ? "dns-blocked" : "egress-blocked";
    return flow
      ? [{ code, expected: `${kind.what} to have a way to ${rule.purpose}`, seen: `no rule for ${describeFlow(flow)}` }]
      : [];
  });
  return [...tooWide, ...tooNarrow];
}

function beyondAsked(
  { identity, apiServer }: CheckedRelease,
  kind: PodKind,
  direction: Direction,
  policy: V1NetworkPolicy,
  asked: readonly Rule[],
): Violation[] {
  const apiHosts = apiServer.endpoints.map(({ host }) => host);
  const landmarks = [
    ...identity.nodeCredentialEndpoints.map(({ host }) => host),
    ...apiHosts,
    ...metadataRanges.map((range) => range.replace(/\/.*/, "")),
  ];
  const codeOf = ({ peer, protocol, port }: Flow): Violation["code"] => {
    if (direction === "Ingress") return "ingress-open";
    if (protocol === "TCP" && metadataRanges.some((range) => contains(range, peer))) return "metadata-open";
    const isApi = protocol === "TCP" && apiServer.endpoints.some((it) => it.host === peer && it.port === port);
    return isApi ? "api-server-open" : "egress-too-wide";
  };
  const flows = rulesOf(policy, direction).flatMap((rule) => flowsBeyond(rule, asked, landmarks));
  const byCode = Map.groupBy(flows, codeOf);
  const how =
    direction === "Egress"
      ? "Remove what the values do not ask for; what tasks need goes in taskNetworkPolicy.extraEgress"
      : "Remove the ingress rules, or leave task pods out of the podSelector";
  return (["metadata-open", "api-server-open", "egress-too-wide", "ingress-open"] as const).flatMap((code) => {
    const examples = [...new Set(byCode.get(code)?.map(describeFlow))].slice(0, 3);
    if (examples.length === 0) return [];
    return {
      code,
      expected: `no ${direction.toLowerCase()} for ${kind.what} but what the values ask for`,
      seen: `the NetworkPolicy ${nameOf(policy)} also admit, for example, ${examples.join("; ")}`,
      fix: editPolicy(kind.namespace, nameOf(policy), how),
    };
  });
}

function describeFlow({ peer, protocol, port }: Flow): string {
  return `${protocol} port ${port} with ${peer}`;
}
