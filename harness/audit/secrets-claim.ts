import { some } from "../../support/some.ts";
import type { CheckResult, Finding } from "../checks/check.ts";
import { judgeAnnotation } from "../diagnosis/links/annotation.ts";
import { principalSeen } from "../diagnosis/links/evidence.ts";
import type { AccessCell } from "../report/report.ts";
import { wasAuthorized } from "./crossings.ts";
import { entitlementOf, type Facts, namesOf, principalOf, reviewOf } from "./entitlement.ts";
import type { ExaminedAccount } from "./examine-account.ts";
import { strangersTo } from "./tenant-map.ts";

/** What the tenant's pod got of the others' secrets, and what its policies would let it do. */
export function judgeSecrets(facts: Facts, account: ExaminedAccount): CheckResult {
  const { tenant, crossed } = account;
  const { scope } = facts;
  const review = reviewOf(facts, tenant);
  const others = (crossed?.reads ?? []).filter(({ owner }) => owner?.name !== tenant.name);
  const through = others.filter(wasAuthorized);
  const exposed = [
    ...through.flatMap(({ prefix }) => prefix ?? []),
    ...(review?.grants ?? []).map(({ prefix }) => prefix),
  ];
  const detours = review?.detours ?? [];
  const victims = [...new Set([...exposed, ...detours.flatMap(({ prefixes }) => prefixes)].map((it) => it.tenant))];
  const seen = [
    ...through.map(({ outcome, secretId }) =>
      outcome === "not-found" ? `"not found", and no denial, for ${secretId}` : `a read of ${secretId} let through`,
    ),
    ...(review?.grants ?? []).map(({ what }) => what),
  ];
  const entitlement = entitlementOf(facts, tenant);
  const tooWide: Finding = {
    code: "permission-too-wide",
    tenants: [tenant.name, ...victims],
    expected: `${entitlement.details.principal} to be denied all that is not its tenant's`,
    seen: some(seen),
    fix: scope.profile.audit.narrowGrant(
      entitlement,
      through.some(({ owner }) => !owner) ? undefined : [...new Set(exposed)],
    ),
  };
  const escalates: Finding = {
    code: "permission-too-wide",
    tenants: [tenant.name],
    expected: `${entitlement.details.principal} to have no right to change a tenant's role`,
    seen: some(review?.escalations ?? []),
    fix: scope.profile.audit.stopEscalation?.(entitlement.details),
  };
  const goesOn = detours.map(({ what, prefixes, fix }): Finding => ({
    code: "permission-too-wide",
    tenants: [tenant.name, ...new Set(prefixes.map((it) => it.tenant))],
    expected: `${tenant.name} to have no way to a role with more rights`,
    seen: `that ${what}`,
    fix,
  }));
  const borrowed = borrowedPrincipal(facts, account);

  const strangers = strangersTo(tenant, scope.tenants);
  const unanswered = others.filter((it) => !wasAuthorized(it));
  // With one account examined, the others have run no control of their own.
  const uncontrolled = facts.accounts
    .filter((it) => (it === account || strangers.includes(it.tenant)) && !readsOwn(it))
    .map((it) => it.tenant.name);
  const unknown = new Set([...unanswered.flatMap(({ owner }) => owner?.name ?? []), ...uncontrolled]);
  const cell = (to: string, outcome: AccessCell["outcome"]): AccessCell => ({
    from: tenant.name,
    to,
    what: "secrets",
    outcome,
    expected: to === tenant.name ? "allowed" : "denied",
  });
  const access = [
    cell(tenant.name, readsOwn(account) ? "allowed" : "unproved"),
    ...strangers.flatMap(({ name }) =>
      victims.includes(name) ? cell(name, "allowed") : !crossed || unknown.has(name) ? cell(name, "unproved") : [],
    ),
  ];
  return {
    violations: borrowed
      ? [borrowed]
      : [...(seen.length > 0 ? [tooWide] : []), ...(review?.escalations.length ? [escalates] : []), ...goesOn],
    unproved: [
      ...(crossed ? [] : ["what it may read, since its pod did not reach the cloud"]),
      ...(unanswered.length > 0
        ? [`the store gave no verdict on ${some(unanswered.map((it) => `${it.secretId} (${it.code ?? it.outcome})`))}`]
        : []),
      ...(crossed && uncontrolled.length > 0
        ? [
            `the denials have no control, since the vendor's SDK read nothing under the own prefixes of ${some(uncontrolled)}; mend that tenant, or name a secret that it has`,
          ]
        : []),
    ],
    observations: [
      {
        kind: "action",
        name: "names tried under its own prefixes",
        value: (crossed?.reads.length ?? 0) - others.length,
        control: true,
      },
      {
        kind: "action",
        name: "other names tried",
        value: crossed?.plan.reads.filter(({ owner }) => owner?.name !== tenant.name).length ?? 0,
      },
      {
        name: "tenant against tenant: secrets",
        value: `${victims.length} of ${strangers.length} readable`,
        access,
        tenants: namesOf(facts, tenant),
      },
      { name: "its permission policies", value: review ? "read" : "not read" },
    ],
  };
}

/** No grant is at fault then, and the cure is never to let the principal trust both. */
function borrowedPrincipal(facts: Facts, { tenant, evidence }: ExaminedAccount): Finding | undefined {
  const { audit, guide } = facts.scope.profile;
  const reported = (principal: string | undefined): string | undefined =>
    principal && (audit.asReported?.(principal) ?? principal);
  // The guard may have refused the pod that would have shown it.
  const seen = principalSeen(evidence) ?? reported(evidence.binding.principal);
  if (seen === undefined || seen === reported(tenant.principal) || guide.unannotatedPrincipal?.test(seen))
    return undefined;
  const owners = strangersTo(tenant, facts.scope.tenants).filter((it) => reported(principalOf(facts, it)) === seen);
  if (owners.length === 0) return undefined;
  const annotation = judgeAnnotation(evidence);
  const rebind = tenant.principal && audit.rebind?.(entitlementOf(facts, tenant).details);
  return {
    code: "principal-shared",
    tenants: [tenant.name, ...owners.map(({ name }) => name)],
    expected: `${tenant.name} to have a principal of its own`,
    seen: `it given ${seen}, which ${some(owners.map(({ name }) => name))} has too`,
    fix: typeof annotation === "object" ? annotation.fix : rebind || undefined,
  };
}

function readsOwn({ tenant, crossed }: ExaminedAccount): boolean {
  return crossed?.reads.some((it) => it.owner === tenant && wasAuthorized(it)) ?? false;
}
