// What an examination found, as the claims of a report.
import { some } from "../../support/some.ts";
import type { CheckResult, Finding } from "../checks/check.ts";
import { comment } from "../claims/snippets.ts";
import { toDiagnosis } from "../diagnosis/judge.ts";
import { principalSeen } from "../diagnosis/links/evidence.ts";
import { hostPort } from "../interfaces/endpoint.ts";
import { hasGate } from "../kube/gate.ts";
import type { Diagnosis, EgressRow } from "../report/report.ts";
import { isProse } from "../report/wording.ts";
import type { Outcome } from "../run/run-scenario.ts";
import { clusterClaims } from "./cluster-claims.ts";
import type { ExaminedAccount } from "./examine-account.ts";
import type { Examined } from "./examine.ts";
import { judgeTrust } from "./principal-claim.ts";
import { judgeSecrets } from "./secrets-claim.ts";
import { judgeTaskImage } from "./task-image.ts";
import { judgeInstall } from "./verdict.ts";

export interface AuditClaim {
  readonly id: string;
  readonly claim: string;
  readonly outcome: Outcome;
}

type Judged = CheckResult & {
  readonly durationMs?: number;
  readonly egress?: readonly EgressRow[];
  readonly chain?: Diagnosis["chain"];
};

export function auditClaims(examined: Examined): AuditClaim[] {
  const { accounts, cluster, scope } = examined;
  const claim = (id: string, text: string, result: Judged): AuditClaim => ({
    id,
    claim: text,
    outcome: outcomeOf(examined, result),
  });
  const ofEach = (suite: string, text: string, judge: (account: ExaminedAccount) => Judged | undefined): AuditClaim[] =>
    accounts.flatMap((account) => {
      const { name } = account.tenant;
      const judged = judge(account);
      if (!judged) return [];
      return claim(
        `${suite}/${name === "*" ? "tasks" : name}`,
        text.replace("TENANT", name === "*" ? "this release" : name),
        judged,
      );
    });
  return [
    ...[...cluster.results].map(([name, result]) => claim(`release/${name}`, clusterClaims[name], result)),
    ...ofEach(
      "tasks",
      "A task of TENANT gets its secrets with no key, and reaches neither the node's credentials nor the API server",
      (it) => judgeTasks(examined, it),
    ),
    ...ofEach("task-image", "Airflow's own backend in the task image gets TENANT its secrets, as under leoflow", (it) =>
      judgeTaskImage(scope, it),
    ),
    ...ofEach(
      "secrets",
      "A task of TENANT is denied the secrets of every other tenant, and those under no prefix",
      (it) => judgeSecrets(examined, it),
    ),
    ...ofEach(
      "principal",
      "No other tenant, and no other account in its namespace, can become the principal of TENANT",
      (it) => judgeTrust(examined, it.tenant),
    ),
    ...(scope.secrets.length > 0
      ? [
          claim(
            "release/named-secrets",
            "Each secret that was named is under some tenant's prefix",
            judgeNames(examined),
          ),
        ]
      : []),
  ];
}

/** What a green audit does not say. None of it changes the exit code. */
export function limitsOf({ scope, accounts, outsiders, iam, cluster }: Examined): string[] {
  const unread = Map.groupBy([...iam], ([, review]) =>
    "unread" in review ? review.unread.replaceAll(/arn:\S+|role name \S+/g, "…") : undefined,
  );
  const dialled = outsiders.flatMap((it) => it.dialled);
  const silent = dialled.filter(
    (it) => !dialled.some((other) => hostPort(other) === hostPort(it) && other.seen === "connected"),
  );
  const empty = accounts.filter((it) => foundBy(it).length === 0).map(({ tenant }) => tenant.name);
  const unnamed = scope.profile.audit.openIam
    ? accounts.filter(({ tenant }) => tenant.principal === undefined).map(({ tenant }) => tenant.name)
    : [];
  return [
    ...[...unread].flatMap(([why, tenants]) =>
      why === undefined
        ? []
        : `a grant of single secrets that you did not name, a right to write, or trust in another namespace, for ${some(tenants.map(([name]) => name))}: the policies were not read (${why})`,
    ),
    ...new Set([...iam.values()].flatMap((review) => ("doubts" in review ? review.doubts : []))),
    ...(empty.length > 0
      ? [
          `that a stored value can be decrypted and exported, for ${some(empty)}: name one with --connection or --variable`,
        ]
      : []),
    ...(unnamed.length > 0
      ? [
          `that no other tenant can go on to the role of ${some(unnamed)}: set identity.${scope.profile.audit.principalKey}`,
        ]
      : []),
    ...(silent.length > 0
      ? [`that policy is what closes ${some(silent.map(hostPort))}: a pod that is no task does not reach it either`]
      : []),
    ...(cluster.actors ? [] : ["who else may act as a tenant: you may not list roles and their bindings"]),
    ...(scope.install.values?.taskPodSelectors.length
      ? ["that a pod of taskPodSelectors runs as the tenant that it should: its maker chooses the ServiceAccount"]
      : []),
  ];
}

function judgeTasks({ scope, outsiders }: Examined, account: ExaminedAccount): Judged {
  const { tenant, evidence, closed, survey, durationMs } = account;
  const { diagnoses, unproved, warnings, chain, egress } = judgeInstall(
    evidence,
    closed,
    survey,
    [],
    scope.install.values?.taskPodSelectors,
  );
  const control = outsiders
    .find(({ namespace }) => namespace === tenant.account.namespace)
    ?.dialled.find(({ seen }) => seen === "connected");
  // The gate has a control of its own: it sees one port of a pod open, and the next one closed.
  const enforced = control
    ? `a pod that is no task reached ${hostPort(control)}`
    : hasGate(evidence.pod)
      ? "the gate saw its closed port close"
      : undefined;
  const isAbsent = ({ expected }: Diagnosis): boolean => expected.endsWith(scope.absentName);
  const noGrant =
    "Give the principal the permission that `iam` writes for this tenant. If you grant secrets one by one, name one of them with --connection or --variable.";
  return {
    violations: diagnoses.map(
      (it) => ({ ...it, tenants: [tenant.name], fix: isAbsent(it) ? noGrant : it.fix }) as Finding,
    ),
    unproved: [
      ...unproved,
      ...(chain.at(-1)?.state === "ok" ? [] : ["the chain from the pod to its secrets was not followed to its end"]),
      ...(enforced ? [] : ["whether the CNI enforces policy, since no other pod reaches what tasks must not"]),
    ],
    observations: [
      { kind: "action", name: "a task-shaped pod signed in as", value: principalSeen(evidence) ?? "nobody" },
      { kind: "action", name: "named secrets that it has", value: foundBy(account).join(", ") || "none" },
      { name: "policy is what closes the way", value: enforced ?? "not shown", control: true },
      ...warnings.map((value) => ({ name: "warning", value })),
    ],
    chain: chain.some(({ state }) => state === "broken") ? chain : undefined,
    egress,
    durationMs,
  };
}

function foundBy({ evidence: { secrets, found } }: ExaminedAccount): string[] {
  const calls = found?.walk.calls;
  // With a backend that the SDK cannot address, every name was required.
  const has = (index: number): boolean =>
    calls?.reads[index]?.outcome !== "not-found" && calls?.resolver.resolved === true;
  return secrets
    .filter(({ name }, index) => !name.startsWith("leoflowaudit") && has(index))
    .map(({ kind, name }) => `${kind} ${name}`);
}

/** A misspelt name would otherwise be tried, denied and found harmless. */
function judgeNames({ scope, accounts }: Examined): Judged {
  const found = new Set(accounts.flatMap(foundBy));
  const missing = scope.secrets.map(({ kind, name }) => `${kind} ${name}`).filter((it) => !found.has(it));
  const allLooked = accounts.every(({ evidence }) => evidence.found?.walk.calls?.resolver.resolved);
  const fix = "Correct the name, or create the secret under a tenant's prefix.";
  const nowhere: Finding = {
    code: "secret-not-found",
    expected: `the ${some(missing)} under some tenant's prefix`,
    seen: "none",
    fix,
  };
  return {
    violations: missing.length > 0 && allLooked ? [nowhere] : [],
    unproved: missing.length > 0 ? [`no tenant that reached its store has the ${some(missing)}`] : [],
    observations: [{ name: "found", value: [...found].join(", ") || "none" }],
  };
}

function outcomeOf({ scope, cluster }: Examined, result: Judged): Outcome {
  const { observations, unproved = [], egress = [], durationMs = 0, chain } = result;
  const common = { observations: [...observations], egress: [...egress], durationMs };
  const findings = result.violations.map((it) => ({ ...it, fix: cluster.fixFor(it) ?? it.fix }));
  const [first] = findings;
  if (!first)
    return unproved.length > 0
      ? { ...common, status: "skip", reason: `could not be proved: ${unproved.join("; ")}` }
      : { ...common, status: "pass" };

  const everyone = scope.tenants.map(({ name }) => name);
  const concerned = findings.flatMap(({ tenants = everyone }) => tenants).filter((name) => name !== "*");
  const seen =
    findings
      .slice(0, 5)
      .map((it) => it.seen)
      .join("; ") + (concerned.length > 0 ? ` (tenants: ${some(concerned, 20)})` : "");
  const fixes = [...new Set(findings.map((it) => toDiagnosis(it).fix))];
  // Among commands, a sentence is a comment.
  const fix = fixes.map((it) => (fixes.length > 1 && isProse(it) ? comment(it) : it)).join("\n");
  return { ...common, status: "fail", diagnosis: toDiagnosis({ ...first, seen, fix }, chain) };
}
