import pLimit from "p-limit";
import type { Detour, Entitlement, Foreign, IamReader, IamReview } from "../../harness/interfaces/identity-audit.ts";
import { messageOf } from "../../support/setup-error.ts";
import { denyAssuming, denyToken } from "./denials.ts";
import type { IamAccount, WholeRole } from "./iam-account.ts";
import { othersTrusted } from "./irsa-trust.ts";
import { mentionsEscalation, reviewPermissions } from "./permission-review.ts";
import { withoutPath } from "./role-arns.ts";
import { type Caller, type Chain, type ChainedAccount, chainsFrom, rolesOf } from "./role-chains.ts";
import { associated, byAssociations, waysIn } from "./ways-in.ts";

type Part = Partial<Pick<IamReview, "trusts" | "detours" | "doubts">>;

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
  account: ChainedAccount,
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
  account: ChainedAccount,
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
async function waysOut(account: ChainedAccount, entitlement: Entitlement, foreign: Foreign): Promise<Part> {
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
