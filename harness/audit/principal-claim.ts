import { some } from "../../support/some.ts";
import type { CheckResult, Finding } from "../checks/check.ts";
import { principalSeen } from "../diagnosis/links/evidence.ts";
import type { Details } from "../interfaces/identity-guide.ts";
import { subjectOf } from "../interfaces/names.ts";
import type { AccessCell } from "../report/report.ts";
import { entitlementOf, type Facts, namesOf, principalOf, reviewOf } from "./entitlement.ts";
import type { MappedTenant } from "./tenant-map.ts";

/** Who else became the tenant's principal, and whom its trust would admit. */
export function judgeTrust(facts: Facts, owner: MappedTenant): CheckResult {
  const { accounts, outsiders, scope } = facts;
  const callers = [
    ...accounts.map(({ tenant, crossed }) => ({ name: tenant.name, account: tenant.account, crossed })),
    ...outsiders.map(({ namespace, crossed }) => ({
      name: undefined,
      account: { namespace, name: "default" },
      crossed,
    })),
  ].flatMap(({ crossed, ...caller }) =>
    crossed?.plan.signIns.some((it) => it.owner === owner)
      ? { ...caller, results: crossed.signIns.filter((it) => it.owner === owner) }
      : [],
  );
  const admitted = callers.filter(({ results }) => results.some(({ outcome }) => outcome === "ok"));
  const unanswered = callers.filter((it) => it.results.length > 0 && !admitted.includes(it));
  const review = reviewOf(facts, owner);
  const principal = principalOf(facts, owner);
  const given = outsiders
    .filter((it) => principal && it.given === (scope.profile.audit.asReported?.(principal) ?? principal))
    .map(({ namespace }) => ({ account: { namespace, name: "default" } }));
  const others = [
    ...new Set([...[...admitted, ...given].map(({ account }) => subjectOf(account)), ...(review?.trusts ?? [])]),
  ];
  const names = others.map((it) => it.split(" ")[0]);
  const letIn = scope.tenants.filter(
    (it) => names.includes(subjectOf(it.account)) || names.includes(it.principal ?? ""),
  );
  const tooWide: Finding = {
    ...trustTooWide(facts, entitlementOf(facts, owner).details, others),
    tenants: [owner.name, ...letIn.map(({ name }) => name)],
  };

  const outsider = outsiders.find(({ namespace }) => namespace === owner.account.namespace);
  const hasNeighbour = callers.some(
    ({ account, results }) => account.namespace === owner.account.namespace && results.length === 0,
  );
  const canChoose = owner.waysIn.some((way) => !way["chained"]);
  const silent = accounts
    .filter(({ tenant, crossed }) => !crossed && tenant.principal !== owner.principal)
    .map(({ tenant }) => tenant.name);
  const unknown = [...unanswered.flatMap(({ name }) => name ?? []), ...(owner.waysIn.length > 0 ? silent : [])];
  const own = accounts.find(({ tenant }) => tenant === owner);
  const signsIn = own && principalSeen(own.evidence) !== undefined;
  const cell = (from: string, outcome: AccessCell["outcome"]): AccessCell => ({
    from,
    to: owner.name,
    what: "principal",
    outcome,
    expected: from === owner.name ? "allowed" : "denied",
  });
  const access = [
    cell(owner.name, signsIn ? "allowed" : "unproved"),
    ...admitted.flatMap(({ name }) => (name === undefined ? [] : cell(name, "allowed"))),
    ...unknown.map((name) => cell(name, "unproved")),
  ];
  const why = outsider?.refusal ?? unanswered.find(({ name }) => name === undefined)?.results[0]?.code ?? "none ran";
  return {
    violations: others.length > 0 ? [tooWide] : [],
    unproved: [
      ...(own && !signsIn ? ["the refusals have no control, since the tenant itself did not sign in"] : []),
      ...(unknown.length > 0 && !review ? [`whether ${some(unknown)} can become it`] : []),
      ...(canChoose && !hasNeighbour && !review && scope.trustPolicy === undefined
        ? [`whether it trusts the rest of its namespace, since no other pod there got a verdict: ${why}`]
        : []),
    ],
    observations: [
      {
        kind: "action",
        name: "the tenant signed in as",
        value: (own && principalSeen(own.evidence)) ?? "nobody",
        control: true,
      },
      {
        name: "tenant against tenant: principal",
        value: `${admitted.length} of ${callers.length} other accounts admitted`,
        access,
        tenants: namesOf(facts, owner),
      },
      { name: "its trust policy", value: review ? "read" : "not read" },
    ],
  };
}

export function trustTooWide({ scope }: Facts, details: Details, others: readonly string[]): Finding {
  return {
    code: "trust-too-wide",
    expected: `${details.principal} to trust no one but ${some(details.trusted.map(subjectOf))}`,
    seen: `that it also admits ${some(others)}`,
    fix: scope.profile.audit.narrowTrust(details),
  };
}
