// What the pods found, and what the release means each tenant to have.
import pLimit from "p-limit";
import { detailsOf, principalSeen } from "../diagnosis/links/evidence.ts";
import type { Entitlement, IamReview } from "../interfaces/identity-audit.ts";
import { subjectOf } from "../interfaces/names.ts";
import type { ExaminedAccount, Scope } from "./examine-account.ts";
import type { Outsider } from "./outsider.ts";
import { type MappedTenant, strangersTo } from "./tenant-map.ts";

export interface Facts {
  readonly scope: Scope;
  readonly accounts: readonly ExaminedAccount[];
  readonly outsiders: readonly Outsider[];
  /** By tenant. */
  readonly iam: ReadonlyMap<string, IamReview | { readonly unread: string }>;
}

type Seen = Omit<Facts, "iam">;

export async function readIam(facts: Seen): Promise<Facts["iam"]> {
  const { scope } = facts;
  const { audit, name } = scope.profile;
  const reader = scope.readsIam
    ? await audit.openIam?.((facts.accounts[0] as ExaminedAccount).tenant.binding)
    : undefined;
  const callers = scope.tenants.map((it) => ({ subject: subjectOf(it.account), principal: principalOf(facts, it) }));
  const read = async ({ tenant }: ExaminedAccount): Promise<readonly [string, IamReview | { unread: string }]> => {
    const principal = principalOf(facts, tenant);
    if (!audit.openIam) return [tenant.name, { unread: `those of ${name} are not read` }];
    if (!reader || !principal)
      return [tenant.name, { unread: principal ? "reading IAM is off" : "the principal is unknown" }];
    const others = callers.filter((it) => it.principal !== principal);
    const foreign = {
      prefixes: strangersTo(tenant, scope.tenants).flatMap(({ prefixes }) => prefixes),
      principals: others.flatMap((it) => it.principal ?? []),
      callers: others,
    };
    return [tenant.name, await reader(entitlementOf(facts, tenant), foreign)];
  };
  // With no credentials, each try would wait for the SDK's whole chain.
  const first = await Promise.all(facts.accounts.slice(0, 1).map(read));
  const none = first.find(([, review]) => "unread" in review && review.unread.startsWith("there are no"))?.[1];
  const rest = await pLimit(4).map(facts.accounts.slice(1), (it) =>
    none ? ([it.tenant.name, none] as const) : read(it),
  );
  return new Map([...first, ...rest]);
}

export function entitlementOf(facts: Seen, tenant: MappedTenant): Entitlement {
  const { scope, accounts } = facts;
  // The issuer and the audience are the cluster's, so any pod's token tells them.
  const { evidence } =
    [accounts.find((it) => it.tenant === tenant), ...accounts].find(
      (it) => it?.evidence.found?.token.state === "present",
    ) ?? (accounts[0] as ExaminedAccount);
  const holders = scope.tenants.filter(
    (it) =>
      it === tenant ||
      (it.principal === tenant.principal && it.sharesWith.includes(tenant.name) && tenant.sharesWith.includes(it.name)),
  );
  const lenders = scope.tenants.filter(
    (it) => !holders.includes(it) && holders.some(({ name }) => it.sharesWith.includes(name)),
  );
  const principal = principalOf(facts, tenant) ?? "<the principal>";
  return {
    details: {
      ...detailsOf(evidence),
      serviceAccount: tenant.account,
      trusted: holders.map(({ account }) => account),
      subject: subjectOf(tenant.account),
      principal,
      access: tenant.binding.access,
    },
    own: holders.flatMap(({ prefixes }) => prefixes),
    shared: lenders.flatMap(({ prefixes }) => prefixes),
  };
}

export function principalOf({ accounts }: Seen, tenant: MappedTenant): string | undefined {
  const evidence = accounts.find((it) => it.tenant === tenant)?.evidence;
  return tenant.principal ?? (evidence && principalSeen(evidence));
}

export function reviewOf({ iam }: Facts, { name }: MappedTenant): IamReview | undefined {
  const review = iam.get(name);
  return review && "unread" in review ? undefined : review;
}

/** The report needs the list once. */
export function namesOf({ scope: { tenants } }: Facts, tenant: MappedTenant): string[] | undefined {
  return tenant === tenants[0] ? tenants.map(({ name }) => name) : undefined;
}
