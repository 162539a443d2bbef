import { guardOff } from "../chart/changes.ts";
import type { Fault } from "../fault.ts";

export const controlPlaneFaults: readonly Fault[] = [
  {
    name: "default-token-mounted",
    defect: "Task pods get the ServiceAccount's default token",
    caughtBy: ["three-token/no-default-token", "three-token/api-server-refuses-tokens"],
    code: "default-token-mounted",
    values: guardOff,
    runtime: [
      ["control-plane/pods/agent-pod.ts", "automountServiceAccountToken: false", "automountServiceAccountToken: true"],
    ],
  },
  {
    name: "exchange-takes-cloud-token",
    defect: "The control plane exchanges a token that was made for the cloud",
    identity: "irsa",
    caughtBy: ["three-token/audiences-do-not-cross"],
    code: "token-accepted-elsewhere",
    runtime: [
      [
        "control-plane/services/kube-api.ts",
        "audiences: [controlPlaneAudience]",
        'audiences: [controlPlaneAudience, "sts.amazonaws.com"]',
      ],
      ["control-plane/services/kube-api.ts", " || !audiences?.includes(controlPlaneAudience)", ""],
    ],
  },
  {
    name: "jwt-signature-unchecked",
    defect: "The control plane reads a JWT without verifying it",
    caughtBy: ["cross-tenant/forged-jwt"],
    code: "jwt-too-powerful",
    runtime: [
      [
        "control-plane/core/tokens.ts",
        "() => undefined,",
        '() => JSON.parse(Buffer.from(token.split(".")[1], "base64url")),',
      ],
    ],
  },
  {
    name: "jwt-outlives-attempt",
    defect: "The vault serves an attempt that has been revoked",
    caughtBy: ["three-token/jwt-serves-one-attempt", "fail-closed/dead-attempt-reads-nothing"],
    code: "liveness-ignored",
    runtime: [["control-plane/agents/attempt-routes.ts", "attempt.revoked || hasEnded(attempt)", "false"]],
  },
  {
    name: "spec-outlives-attempt",
    defect: "Only the vault refuses an attempt that has ended",
    caughtBy: ["fail-closed/dead-attempt-is-refused"],
    code: "liveness-ignored",
    runtime: [["control-plane/agents/attempt-routes.ts", "if (hasEnded(attempt))", "if (false)"]],
  },
  {
    name: "unread-pod-is-live",
    defect: "The vault takes an attempt for live when it cannot read its pod",
    caughtBy: ["fail-closed/dead-attempt-not-ruled-out"],
    code: "liveness-ignored",
    runtime: [["control-plane/agents/attempt-routes.ts", "!podIsKnown &&", "false &&"]],
  },
  {
    name: "observe-enforces",
    defect: "Liveness observe refuses as enforce does",
    caughtBy: ["fail-closed/dead-attempt-resolves-under-observe"],
    code: "task-failed",
    runtime: [["control-plane/agents/attempt-routes.ts", 'settings.secretLivenessMode === "enforce"', "true"]],
  },
  {
    name: "scoping-ignored",
    defect: "The vault gives a task every name of its tenant",
    caughtBy: ["keyless/undeclared-never-requested", "three-token/jwt-serves-one-attempt"],
    code: "undeclared-secret-exported",
    runtime: [["control-plane/agents/vault-secrets.ts", 'settings.secretScoping === "enforce"', "false"]],
  },
  {
    name: "vault-ignores-tenant",
    defect: "Every tenant's task reads the first tenant's vault",
    caughtBy: ["cross-tenant/own-vault-only"],
    code: "tenant-leak",
    runtime: [["control-plane/agents/vault-secrets.ts", "tenant: attempt.tenant, kind", 'tenant: "alpha", kind']],
  },
  {
    name: "registration-needs-vault",
    defect: "Registration rejects a name that only the store holds",
    caughtBy: ["operator-only/registration-is-structural"],
    code: "registration-wrong",
    runtime: [["control-plane/rest/dag-routes.ts", "return !served && ", "return "]],
  },
  {
    name: "registration-takes-any-name",
    defect: "Registration accepts a name that nothing covers",
    caughtBy: ["operator-only/unknown-name-rejected"],
    code: "registration-wrong",
    runtime: [["control-plane/rest/dag-routes.ts", "complaints.length > 0", "false"]],
  },
  {
    name: "dag-settings-cover-names",
    defect: "A backend that an author names in task env makes every name known",
    caughtBy: ["operator-only/dag-settings-cover-nothing"],
    code: "registration-wrong",
    runtime: [
      [
        "control-plane/rest/dag-routes.ts",
        "checkDeclaredNames(declarationsOf(document)",
        "if (!document.tasks[0].env.LEOFLOW_SECRETS_BACKEND) checkDeclaredNames(declarationsOf(document)",
      ],
    ],
  },
  {
    name: "jwt-any-address",
    defect: "A JWT is taken from any address",
    caughtBy: ["three-token/stale-or-misplaced"],
    code: "jwt-too-powerful",
    runtime: [["control-plane/agents/caller.ts", "claims.addr !== peerAddress(context)", "false"]],
  },
  {
    name: "worker-jwt-any-address",
    defect: "A warm worker's JWT is taken from any address",
    caughtBy: ["three-token/stale-or-misplaced"],
    code: "jwt-too-powerful",
    runtime: [["control-plane/agents/caller.ts", "claims.addr !==", 'audience === "leoflow-agent" && claims.addr !==']],
  },
  {
    name: "rest-takes-agent-jwt",
    defect: "The REST API takes an agent's JWT for a user's",
    caughtBy: ["three-token/stale-or-misplaced"],
    code: "jwt-too-powerful",
    runtime: [
      [
        "control-plane/core/tokens.ts",
        "{ audience, algorithms",
        '{ audience: audience === "leoflow-api" ? [audience, "leoflow-agent"] : audience, algorithms',
      ],
    ],
  },
  {
    name: "jwt-expiry-ignored",
    defect: "A JWT is taken long after it has expired",
    caughtBy: ["three-token/stale-or-misplaced"],
    code: "jwt-too-powerful",
    runtime: [
      ["control-plane/core/tokens.ts", 'algorithms: ["HS256"]', 'algorithms: ["HS256"], clockTolerance: "10y"'],
    ],
  },
];
