import pLimit from "p-limit";
import type { Detour, Entitlement, Foreign, IamReader, IamReview } from "../../harness/interfaces/identity-audit.ts";
import type { Details } from "../../harness/interfaces/identity-guide.ts";
import { subjectOf } from "../../harness/interfaces/names.ts";
import { messageOf } from "../../support/setup-error.ts";
import { denyAssuming, denyToken } from "./denials.ts";
import type { IamAccount, Role, WholeRole } from "./iam-account.ts";
import { othersTrusted } from "./irsa-trust.ts";
import { mentionsEscalation, reviewPermissions } from "./permission-review.ts";
import { podIdentityService } from "./policy-documents.ts";
import { withoutPath } from "./role-arns.ts";
import { type Caller, type Chain, chainsFrom } from "./role-chains.ts";
import { accountOf, admitsAssociated, statementsFor, valuesOf } from "./trust-policy.ts";

type Part = Partial<Pick<IamReview, "trusts" | "detours" | "doubts">>;

const byAssociations = "which ServiceAccounts EKS associates with the roles";

interface Account extends IamAccount {
  chainsOf(caller: Caller): Promise<Chain[]>;
}

export function iamReader(account: IamAccount): IamReader {
  const chains = new Map<string, Promise<Chain[]>>();
  return (entitlement, foreign) => {
    const { details } = entitlement;
    const chainsOf = (caller: Caller): Promise<Chain[]> => {
      const key = `${caller.subject} ${caller.principal}`;
      const found = chains.get(key) ?? chainsFrom(account, caller, rolesOf(details, foreign), details);
      chains.set(key, found);
      return found;
    };
    return readIam({ ...account, chainsOf }, entitlement, foreign);
  };
}

async function readIam(
  account: Account,
  entitlement: Entitlement,
  foreign: Foreign,
): Promise<IamReview | { unread: string }> {
  const { details } = entitlement;
  try {
    const role = await account.role(details.principal);
    if (withoutPath(role.arn) !== withoutPath(details.principal))
      return { unread: "your AWS credentials are for another account" };
    const review = await reviewRole(account, role, entitlement, foreign);
    const byRoles = "what a tenant can read or become by way of a role that is no tenant's";
    const parts: Part[] = [
      review,
      { trusts: othersTrusted(role.trust, details, foreign.principals) },
      await orDoubt(byRoles, waysOut(account, entitlement, foreign)),
      await orDoubt(byRoles, waysIn(account, role, details, foreign)),
      await orDoubt(byAssociations, associated(account, role, details)),
    ];
    return {
      ...review,
      trusts: parts.flatMap(({ trusts = [] }) => trusts),
      detours: parts.flatMap(({ detours = [] }) => detours),
      doubts: parts.flatMap(({ doubts = [] }) => doubts),
    };
  } catch (error) {
    const hasNone = error instanceof Error && error.name === "CredentialsProviderError";
    return { unread: hasNone ? "there are no AWS credentials here" : messageOf(error) };
  }
}

function orDoubt(what: string, part: Promise<Part>): Promise<Part> {
  return part.catch((error: unknown) => ({ doubts: [`${what}: ${messageOf(error)}`] }));
}

/** A role that the tenant can hold may change no role's trust, nor the policies of a role that any tenant can hold. */
async function reviewRole(
  account: Account,
  role: WholeRole,
  entitlement: Entitlement,
  { prefixes, principals }: Foreign,
): Promise<ReturnType<typeof reviewPermissions>> {
  if (!mentionsEscalation(role))
    return reviewPermissions(role, { prefixes, trusts: [], roles: [], policies: [] }, entitlement);
  // What cannot be listed has a doubt of its own.
  const [all, chains] = await Promise.all([account.roles(), account.chainsOf(entitlement.details)]).catch(() => [
    [],
    [],
  ]);
  const roles = [...new Set([entitlement.details.principal, ...principals, ...chains.flatMap((it) => it.roles)])];
  const policies = await pLimit(4).map(roles, (arn) =>
    account.role(arn).then(
      (it) => it.policies,
      () => [],
    ),
  );
  const trusts = [...roles, ...all.map(({ arn }) => arn)];
  return reviewPermissions(role, { prefixes, trusts, roles, policies: policies.flat() }, entitlement);
}

/** What the roles that the tenant can go on to would let it do. */
async function waysOut(account: Account, entitlement: Entitlement, foreign: Foreign): Promise<Part> {
  const { details } = entitlement;
  const { principal, subject } = details;
  const detours: Detour[] = [];
  const doubts: string[] = [];
  for (const { roles, entry, endsAtTenant } of await account.chainsOf(details)) {
    if (endsAtTenant) continue;
    const review = await reviewRole(account, await account.role(roles.at(-1) as string), entitlement, foreign);
    doubts.push(...review.doubts);
    const [right] = [...review.grants.map(({ what }) => what), ...review.escalations];
    if (right === undefined) continue;
    detours.push({
      what: `${entry === "token" ? subject : principal} can become ${roles.join(", and then ")}, which has ${right}`,
      prefixes: review.grants.map(({ prefix }) => prefix),
      fix: entry === "token" ? denyToken(roles[0], details) : denyAssuming(principal, roles[0]),
    });
  }
  return { detours, doubts };
}

/** The tenants, and the other accounts of its namespace, that get in through a role which its trust names. */
async function waysIn(account: Account, role: Role, details: Details, foreign: Foreign): Promise<Part> {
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
async function associated(account: IamAccount, { arn, trust }: Role, details: Details): Promise<Part> {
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

function rolesOf({ principal }: Details, { principals }: Foreign): Set<string> {
  return new Set([principal, ...principals].map(withoutPath));
}
