import { some } from "../../support/some.ts";
import pLimit from "p-limit";
import type { CheckedRelease, CheckResult } from "../checks/check.ts";
import { runCheck, unlessForbidden } from "../checks/run/run-check.ts";
import type { DiagnosisCode } from "../claims/codes.ts";
import { ClaimFailure } from "../claims/outcomes.ts";
import { chartValues } from "../claims/snippets.ts";
import { fitToInstall, protectionsOf } from "../diagnosis/settings.ts";
import { tryAdmission } from "../kube/admission.ts";
import { refusalOf } from "../kube/kube.ts";
import { type Grant, readGrants, unbind, whoMayActAsTenants } from "./bindings.ts";
import { type Drift, mendedBy, objectsMatchRelease, type Symptom } from "./drift.ts";
import type { Scope } from "./examine-account.ts";
import { injectionWorks } from "./injection.ts";
import { tenantPod } from "./pods.ts";

export const clusterClaims = {
  objects: "Every object of the release is in the cluster, as the chart rendered it",
  network: "The NetworkPolicies leave open to tasks what the values ask for, and nothing else",
  rbac: "No tenant's ServiceAccount has a right in the Kubernetes API that the values do not grant",
  injection: "Admission gives each task its tenant's settings and the gate, where the values ask for that",
  "guard-binding": "The guard is bound with Deny, exempts no task and fails closed",
  "guard-on-create": "The guard refuses each kind of new pod that breaks a rule",
  "guard-on-update": "The guard refuses each change to a task that would break a rule",
  "guard-on-borrowing": "No tenant's task is admitted under another tenant's ServiceAccount",
} as const;

export type ClusterClaim = keyof typeof clusterClaims;

export interface ClusterFindings {
  readonly results: ReadonlyMap<ClusterClaim, CheckResult & { readonly durationMs: number }>;
  /** Who may act as a tenant. Absent if RBAC may not be read. */
  readonly actors?: readonly string[];
  /** The fix that suits this install, where that is better than the finding's own. */
  fixFor(finding: Symptom & { readonly fix?: string }): string | undefined;
}

export async function checkCluster(scope: Scope, claims: readonly ClusterClaim[]): Promise<ClusterFindings> {
  const { kube, examined } = scope;
  const admitted = admittedTenants(scope);
  const [grants, results] = await Promise.all([
    readGrants(kube).catch((error: unknown) => (refusalOf(error)?.status === 403 ? undefined : Promise.reject(error))),
    Promise.all(
      claims.map(async (claim) => {
        const start = performance.now();
        const result = await unlessForbidden(check(scope, claim, admitted)).catch(unlessNoPodIsAdmitted);
        return [claim, { ...result, durationMs: Math.round(performance.now() - start) }] as const;
      }),
    ).then((entries) => new Map(entries)),
  ]);
  const drifts = (results.get("objects")?.violations ?? []) as Drift[];
  return {
    results,
    actors:
      grants &&
      whoMayActAsTenants(
        grants,
        examined.map(({ account }) => account.namespace),
      ),
    fixFor(finding) {
      const { values, record } = scope.install;
      const fix = fixFor(scope, drifts, grants ?? [], finding) ?? finding.fix;
      if (!values) return fix;
      const injection = record && (record.injects.gate ? "auto" : "never");
      return fitToInstall(
        { code: finding.code as DiagnosisCode, fix },
        {
          ...protectionsOf(values),
          enforcingSubject: false,
          values: { ...values, secrets: { injection } },
          valuesPath: record?.valuesPath,
          isIntact: drifts.length === 0 && results.get("objects")?.unproved === undefined,
        },
      ).fix;
    },
  };
}

async function check(scope: Scope, claim: ClusterClaim, admitted: Promise<string[]>): Promise<CheckResult> {
  const { kube, creator, apiServer, profile, install, examined } = scope;
  const { name, namespace, values, record } = install;
  const tooOld = {
    violations: [],
    observations: [],
    unproved: ["the release's objects, since its chart kept no record of them; upgrade the chart"],
  };
  if (!values) return tooOld;
  const release: CheckedRelease = {
    kube,
    creator,
    apiServer,
    identity: profile,
    name,
    namespace,
    values,
    envs: install.tenants.map(({ settings }) => settings.env),
    // The pod that runs has the plain name, and a dry run under that would be refused.
    tenants: examined.map((it) => ({
      name: it.name,
      serviceAccount: it.account,
      pod: tenantPod(scope, it, ["true"], "-dry-run"),
    })),
  };
  if (claim === "network" || claim === "rbac" || claim === "guard-binding") return runCheck(claim, release);
  if (!record) return tooOld;
  if (claim === "objects") return objectsMatchRelease(kube, install, examined);

  // A tenant whose sound pod is refused has a finding of its own, which every dry run would only repeat.
  const names = await admitted;
  const sound = { ...release, tenants: release.tenants.filter((it) => names.includes(it.name)) };
  const refused = examined.map((it) => it.name).filter((it) => !names.includes(it));
  const unproved =
    refused.length > 0 ? [`not tried for ${some(refused)}, since admission refuses even a sound pod`] : [];
  if (sound.tenants.length === 0) return { violations: [], observations: [], unproved };
  const result = await (claim === "injection" ? injectionWorks(sound, record.injects) : runCheck(claim, sound));
  return { ...result, unproved: [...unproved, ...(result.unproved ?? [])] };
}

async function admittedTenants(scope: Scope): Promise<string[]> {
  const names = await pLimit(8).map(scope.examined, async (tenant) => {
    const admission = await tryAdmission(scope.creator, tenantPod(scope, tenant, ["true"], "-dry-run")).catch(
      () => undefined,
    );
    return admission?.admitted ? [tenant.name] : [];
  });
  return names.flat();
}

/** A missing account or a webhook that is down ends a check, and the tenants' own claims say so. */
function unlessNoPodIsAdmitted(error: unknown): CheckResult {
  const refusal = refusalOf(error);
  const isOfPods = refusal && /failed calling webhook|serviceaccounts? ".*" not found/.test(refusal.message);
  const reason = error instanceof ClaimFailure ? error.violation.seen : isOfPods ? refusal.message : undefined;
  if (reason === undefined) throw error;
  return { violations: [], observations: [], unproved: [reason] };
}

function fixFor(
  { install: { values, tenants } }: Scope,
  drifts: readonly Drift[],
  grants: readonly Grant[],
  finding: Symptom,
): string | undefined {
  const { code } = finding;
  const drift = mendedBy(drifts, finding);
  if (drift) return drift.fix ?? "Have the tool that installed the release apply it again.";
  if (code.startsWith("guard-") && !(values?.guard.enabled && values.guard.action === "Deny"))
    return chartValues({ guard: { enabled: true, action: "Deny" } });
  if (["policy-not-enforced", "ingress-open"].includes(code) && values?.taskNetworkPolicy.enabled === false)
    return chartValues({ taskNetworkPolicy: { enabled: true } });
  if (code !== "rbac-too-wide") return undefined;
  const concerned = tenants.filter(({ name }) => finding.tenants?.includes(name));
  return unbind(
    grants,
    concerned.map(({ account }) => account),
    tenants.map(({ account }) => account),
  );
}
