import { RbacAuthorizationV1Api, type V1Role } from "@kubernetes/client-node";
import { SetupError } from "../../../support/setup-error.ts";
import type { Kube } from "../../kube/kube.ts";

/** Takes `get` on pods out of the Role that the chart gave the control plane's `account` in the tasks' namespace. */
export async function hidePods(kube: Kube, namespace: string, account: string): Promise<AsyncDisposable> {
  const rbac = kube.config.makeApiClient(RbacAuthorizationV1Api);
  const { items } = await rbac.listNamespacedRoleBinding({ namespace });
  const name = items.find(({ subjects }) => subjects?.some((it) => it.name === account))?.roleRef.name;
  if (name === undefined) throw new SetupError(`the control plane has no Role in ${namespace}`);
  const { rules = [] } = await rbac.readNamespacedRole({ name, namespace });

  const grant = async (value: V1Role["rules"]): Promise<void> => {
    await rbac.patchNamespacedRole({ name, namespace, body: [{ op: "replace", path: "/rules", value }] });
  };
  await grant(
    rules.map((rule) =>
      rule.resources?.includes("pods") ? { ...rule, verbs: rule.verbs.filter((it) => it !== "get") } : rule,
    ),
  );
  return { [Symbol.asyncDispose]: () => grant(rules) };
}
