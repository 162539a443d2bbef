// Who can become a tenant's role without being named in its trust: through another role, or by an association.
import type { Foreign, IamReview } from "../../harness/interfaces/identity-audit.ts";
import type { Details } from "../../harness/interfaces/identity-guide.ts";
import { subjectOf } from "../../harness/interfaces/names.ts";
import { messageOf } from "../../support/setup-error.ts";
import type { IamAccount, Role } from "./iam-account.ts";
import { podIdentityService } from "./policy-documents.ts";
import { withoutPath } from "./role-arns.ts";
import { type Caller, type ChainedAccount, rolesOf } from "./role-chains.ts";
import { accountOf, admitsAssociated, statementsFor, valuesOf } from "./trust-policy.ts";

type Part = Partial<Pick<IamReview, "trusts" | "doubts">>;

export const byAssociations = "which ServiceAccounts EKS associates with the roles";

/** The tenants, and the other accounts of its namespace, that get in through a role which its trust names. */
export async function waysIn(account: ChainedAccount, role: Role, details: Details, foreign: Foreign): Promise<Part> {
  const tenantRoles = rolesOf(details, foreign);
  const named = statementsFor(role.trust, "Allow", "sts:AssumeRole")
    .flatMap((it) => [...it.Principal.AWS, ...valuesOf([it], ":PrincipalArn")])
    .filter((it) => it !== "*" && !accountOf(it) && !tenantRoles.has(withoutPath(it)));
  if (named.length === 0) return {};

  const { namespace } = details.serviceAccount;
  const inNamespace = subjectOf({ namespace, name: "" });
  const known = [...details.trusted.map(subjectOf), ...foreign.callers.map(({ subject }) => subject)];
  const all = await account.roles();
  const byToken = [
    `${inNamespace}default`,
    ...valuesOf(
      all.flatMap(({ trust }) => trust),
      ":sub",
    ),
  ].map((subject) => ({ subject }));
  const doubts = named.map((it) => `who else can become ${it}, which ${details.principal} trusts`);
  const forPods = all.filter(
    ({ arn, trust }) =>
      !tenantRoles.has(withoutPath(arn)) &&
      trust.some(({ Principal }) => Principal.Service.includes(podIdentityService)),
  );
  const associations =
    forPods.length === 0
      ? []
      : await account.associations(details.issuer).catch((error: unknown) => {
          doubts.push(`${byAssociations}: ${messageOf(error)}`);
          return [];
        });
  const byAssociation = associations
    .filter((it) => forPods.some(({ arn, trust }) => arn === it.roleArn && admitsAssociated(trust, it.account)))
    .map((it) => ({ subject: subjectOf(it.account), principal: it.roleArn }));
  const callers: Caller[] = [
    ...foreign.callers,
    ...[...byToken, ...byAssociation].filter(
      ({ subject }) => subject.startsWith(inNamespace) && !known.includes(subject),
    ),
  ];
  const trusts: string[] = [];
  for (const caller of callers) {
    const chain = (await account.chainsOf(caller)).find(({ roles }) => roles.at(-1) === role.arn);
    if (chain) trusts.push(`${caller.subject} by way of ${chain.roles.slice(0, -1).join(" and ")}`);
  }
  return { trusts: [...new Set(trusts)], doubts };
}

/** A trust in Pod Identity need name no ServiceAccount, and then only the associations say who has the role. */
export async function associated(account: IamAccount, { arn, trust }: Role, details: Details): Promise<Part> {
  const trusted = details.trusted.map(subjectOf);
  const isStranger = (it: Details["serviceAccount"]): boolean =>
    !trusted.includes(subjectOf(it)) && admitsAssociated(trust, it);
  const namespaces = [details.serviceAccount.namespace, "other", ...valuesOf(trust, "/kubernetes-namespace")];
  const names = [details.serviceAccount.name, "other", ...valuesOf(trust, "/kubernetes-service-account")];
  if (!namespaces.some((namespace) => names.some((name) => isStranger({ namespace, name })))) return {};
  const strangers = (await account.associations(details.issuer)).filter(
    (it) => withoutPath(it.roleArn) === withoutPath(arn) && isStranger(it.account),
  );
  return { trusts: strangers.map((it) => subjectOf(it.account)) };
}
