// Who holds which right in the tasks' namespaces, as RBAC has it.
import { some } from "../../support/some.ts";
import { RbacAuthorizationV1Api, type V1PolicyRule, type V1RoleBinding } from "@kubernetes/client-node";
import { shell } from "../claims/snippets.ts";
import { type ServiceAccountRef, subjectOf } from "../interfaces/names.ts";
import type { Kube } from "../kube/kube.ts";

export interface Grant {
  readonly binding: V1RoleBinding;
  readonly rules: readonly V1PolicyRule[];
}

/** Each lets its holder run code as any ServiceAccount of the namespace, or take its token. */
const ways: readonly (readonly [group: string, resources: string, verbs: string])[] = [
  ["", "pods", "create patch update"],
  ["", "pods/exec pods/attach", "create get"],
  ["", "pods/ephemeralcontainers", "patch update"],
  ["", "serviceaccounts/token", "create"],
  ["", "serviceaccounts", "impersonate"],
  ["", "secrets", "create"],
  ["", "nodes/proxy", "create get"],
  ["rbac.authorization.k8s.io", "roles clusterroles", "bind escalate"],
  ["", "replicationcontrollers", "create patch update"],
  ["apps", "deployments replicasets statefulsets daemonsets", "create patch update"],
  ["batch", "jobs cronjobs", "create patch update"],
];

export async function readGrants({ config }: Kube): Promise<Grant[]> {
  const api = config.makeApiClient(RbacAuthorizationV1Api);
  const [clusterRoles, roles, clusterBindings, bindings] = await Promise.all([
    api.listClusterRole(),
    api.listRoleForAllNamespaces(),
    api.listClusterRoleBinding(),
    api.listRoleBindingForAllNamespaces(),
  ]);
  const rulesOf = new Map(
    [...clusterRoles.items, ...roles.items].map(({ metadata, rules = [] }) => [
      `${metadata?.namespace}/${metadata?.name}`,
      rules,
    ]),
  );
  return [...clusterBindings.items, ...bindings.items].map((binding) => {
    const { kind, name } = binding.roleRef;
    return {
      binding,
      rules: rulesOf.get(`${kind === "Role" ? binding.metadata?.namespace : undefined}/${name}`) ?? [],
    };
  });
}

/** A line for each user, group or account that may act as a tenant in one of these namespaces. */
export function whoMayActAsTenants(grants: readonly Grant[], namespaces: readonly string[]): string[] {
  const holders = grants
    .filter(({ binding: { metadata } }) => metadata?.namespace === undefined || namespaces.includes(metadata.namespace))
    .flatMap(({ binding: { metadata, subjects = [] }, rules }) => {
      const resources = ways.flatMap(([group, names, verbs]) =>
        names.split(" ").filter((resource) => rules.some((rule) => allows(rule, group, resource, verbs))),
      );
      return resources.length === 0
        ? []
        : subjects.map(({ kind, namespace, name }) => ({
            who: `${kind} ${kind === "ServiceAccount" ? `${namespace ?? metadata?.namespace}/` : ""}${name}`,
            where: metadata?.namespace ?? "every namespace",
            resources,
          }));
    });
  // Kubernetes' own controllers make pods only on someone else's word.
  return [...Map.groupBy(holders, ({ who }) => who)]
    .filter(
      ([who]) =>
        !/^ServiceAccount kube-system\/([\w-]+-controller|generic-garbage-collector|persistent-volume-binder)$|^User system:kube-/.test(
          who,
        ),
    )
    .map(
      ([who, same]) =>
        `${who}, through ${some(same.flatMap((it) => it.resources))} in ${some(same.map((it) => it.where))}`,
    )
    .toSorted();
}

function allows(
  { apiGroups = [], resources = [], verbs }: V1PolicyRule,
  group: string,
  resource: string,
  anyOf: string,
): boolean {
  const has = (list: readonly string[], ...wanted: string[]): boolean =>
    list.some((it) => it === "*" || wanted.includes(it));
  return (
    has(apiGroups, group) &&
    has(resources, resource, resource.replace(/^\w+\//, "*/")) &&
    has(verbs, ...anyOf.split(" "))
  );
}

/** Commands for each binding, but the chart's own, that names one of `concerned`. Each takes all `accounts` out at once. */
export function unbind(
  grants: readonly Grant[],
  concerned: readonly ServiceAccountRef[],
  accounts: readonly ServiceAccountRef[],
): string | undefined {
  const commands = grants.flatMap(({ binding: { metadata: { name = "", namespace, labels } = {}, subjects = [] } }) => {
    const placesOf = (list: readonly ServiceAccountRef[]): number[] =>
      subjects.flatMap((it, index) =>
        list.some((account) =>
          it.kind === "ServiceAccount"
            ? it.name === account.name && (it.namespace ?? namespace) === account.namespace
            : it.name === subjectOf(account),
        )
          ? index
          : [],
      );
    if (placesOf(concerned).length === 0 || labels?.["app.kubernetes.io/name"] === "leoflow-secrets") return [];
    const patch = placesOf(accounts)
      .toReversed()
      .flatMap((index) => [
        { op: "test", path: `/subjects/${index}/name`, value: subjects[index]?.name },
        { op: "remove", path: `/subjects/${index}` },
      ]);
    const target = namespace ? shell`rolebinding ${name} --namespace ${namespace}` : shell`clusterrolebinding ${name}`;
    return `kubectl patch ${target} --type json ${shell`--patch ${JSON.stringify(patch)}`}`;
  });
  return commands.join("\n") || undefined;
}
