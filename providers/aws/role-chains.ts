// Where a ServiceAccount can get to by way of roles that are no tenant's, which no pod of an audit asks for.
import type { Foreign } from "../../harness/interfaces/identity-audit.ts";
import type { Details } from "../../harness/interfaces/identity-guide.ts";
import type { IamAccount, Role } from "./iam-account.ts";
import { mayAssume } from "./permission-review.ts";
import { withoutPath } from "./role-arns.ts";
import { admitsRole, admitsToken } from "./trust-policy.ts";

export interface Caller {
  readonly subject: string;
  /** The role that it is given, be that a tenant's or not. */
  readonly principal?: string;
}

export interface Chain {
  /** Each is assumed from the one before. The first is never a tenant's, and a tenant's ends a chain. */
  readonly roles: readonly [string, ...string[]];
  /** What the first role lets in. */
  readonly entry: "token" | "role";
  readonly endsAtTenant: boolean;
}

export interface ChainedAccount extends IamAccount {
  chainsOf(caller: Caller): Promise<Chain[]>;
}

/** Every tenant's, as a session shows it. */
export function rolesOf({ principal }: Details, { principals }: Foreign): Set<string> {
  return new Set([principal, ...principals].map(withoutPath));
}

/** A shortest chain to each role that the caller can become, for each way to begin. `cluster` describes its token. */
export async function chainsFrom(
  account: IamAccount,
  { subject, principal }: Caller,
  tenantRoles: ReadonlySet<string>,
  cluster: Details,
): Promise<Chain[]> {
  const all = await account.roles();
  const isTenant = (arn: string): boolean => tenantRoles.has(withoutPath(arn));
  const others = all.filter(({ arn }) => !isTenant(arn));
  const own = principal && all.find(({ arn }) => withoutPath(arn) === withoutPath(principal))?.arn;
  const firsts = {
    token: others.filter(({ trust }) => admitsToken(trust, { ...cluster, subject })).map(({ arn }) => arn),
    role: !own ? [] : isTenant(own) ? await assumable(account, own, others) : [own],
  };

  const chains: Chain[] = [];
  for (const entry of ["token", "role"] as const) {
    // Each first step needs a fix of its own, so each is followed to its end.
    for (const first of firsts[entry]) {
      const reached = new Map<string, Chain["roles"]>([[first, [first]]]);
      for (const [arn, roles] of reached) {
        chains.push({ roles, entry, endsAtTenant: isTenant(arn) });
        if (isTenant(arn)) continue;
        const unseen = all.filter((it) => !reached.has(it.arn));
        for (const next of await assumable(account, arn, unseen)) reached.set(next, [...roles, next]);
      }
    }
  }
  return chains;
}

async function assumable(account: IamAccount, from: string, targets: readonly Role[]): Promise<string[]> {
  const trusting = targets.flatMap(({ arn, trust }) => {
    const admitted = admitsRole(trust, from);
    return admitted ? { arn, admitted } : [];
  });
  if (trusting.length === 0) return [];
  const permissions = await account.role(from);
  return trusting.filter(({ arn, admitted }) => mayAssume(permissions, arn, admitted)).map(({ arn }) => arn);
}
