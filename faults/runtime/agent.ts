import type { Fault } from "../fault.ts";

export const agentFaults: readonly Fault[] = [
  {
    name: "first-value-cached",
    defect: "The first value of each name is kept, and given to every later attempt",
    caughtBy: ["keyless/rotation", "references/rotation", "cross-tenant/worker-sees-rotation"],
    code: "stale-value",
    runtime: [
      [
        "agent/resolve-secrets.ts",
        "= exportedEnv(exported);",
        '= await resolving.call("cache", exportedEnv(exported));',
      ],
      [
        "control-plane/agents/attempt-routes.ts",
        "return routes;",
        `const cache = {};
        return routes.post("/cache", async (context) => {
          const { tenant } = await callingAttempt(context);
          const fresh = Object.entries(await context.req.json());
          return context.json(Object.fromEntries(fresh.map(([name, value]) => [name, (cache[tenant + name] ??= value)])));
        });`,
      ],
    ],
  },
  {
    name: "one-reason-for-all",
    defect: "Every failure to resolve has the same reason",
    caughtBy: ["fail-closed/specific-reason"],
    code: "wrong-reason",
    runtime: [["agent/outcome.ts", "reason: error.message", 'reason: "external secret resolution failed"']],
  },
  {
    name: "silent-miss",
    defect: "An optional name that is nowhere gives no warning",
    caughtBy: ["fail-closed/optional-miss"],
    code: "warning-missing",
    runtime: [["agent/resolve-secrets.ts", "log.line(unresolvedWarning(missing));", ";"]],
  },
  {
    name: "silent-vault-error",
    defect: "A vault error gives no warning",
    caughtBy: ["fail-closed/vault-error-only-warns"],
    code: "warning-missing",
    runtime: [["agent/resolve-secrets.ts", "log.line(`vault unavailable", "void (`vault unavailable"]],
  },
  {
    name: "refusal-only-warns",
    defect: "The agent goes on to the store after the vault has refused its attempt",
    caughtBy: ["fail-closed/dead-attempt-reads-nothing"],
    code: "liveness-ignored",
    runtime: [["agent/resolve-secrets.ts", 'error.code === "permission_denied" || ', ""]],
  },
  {
    name: "agent-env-in-task",
    defect: "The task inherits the agent's settings",
    caughtBy: ["three-token/jwt-not-in-task-env"],
    code: "agent-env-in-task",
    runtime: [["agent/run-attempt.ts", "!isReservedEnvName(name)", "true"]],
  },
  {
    name: "author-settings-win",
    defect: "Author env is not stripped, and the resolver's settings are read from it",
    caughtBy: ["operator-only/author-env-changes-nothing", "operator-only/author-env-is-stripped"],
    code: "author-override",
    runtime: [
      ["control-plane/rest/dag-document.ts", "!isReservedEnvName(name)", "true"],
      ["agent/resolve-secrets.ts", "readSettings(resolver.env)", "readSettings({ ...resolver.env, ...spec.env })"],
    ],
  },
  {
    name: "author-code-in-resolver",
    defect: "The author's NODE_OPTIONS reaches the resolver",
    caughtBy: ["operator-only/author-env-runs-no-code"],
    code: "author-override",
    runtime: [
      ["contract/resolver-env.ts", '"PATH",', '"PATH", "NODE_OPTIONS",'],
      ["agent/resolve-secrets.ts", "}, resolver);", "}, { ...resolver, env: { ...spec.env, ...resolver.env } });"],
    ],
  },
  {
    name: "author-path-in-resolver",
    defect: "The author's PYTHONPATH reaches the resolver",
    caughtBy: ["operator-only/config-on-stdin"],
    code: "author-override",
    runtime: [
      ["contract/resolver-env.ts", '"PATH",', '"PATH", "PYTHONPATH",'],
      ["agent/resolve-secrets.ts", "}, resolver);", "}, { ...resolver, env: { ...spec.env, ...resolver.env } });"],
    ],
  },
  {
    name: "config-in-arguments",
    defect: "The resolver's settings are on its command line",
    caughtBy: ["operator-only/config-on-stdin"],
    code: "config-exposed",
    runtime: [
      ["contract/run-resolver.ts", "execArgv, program]", "execArgv, program, JSON.stringify(request.settings)]"],
    ],
  },
  {
    name: "agent-skips-host-name",
    defect: "The agent takes its authority's certificate for any host",
    caughtBy: ["fail-closed/wrong-certificate"],
    code: "tls-unverified",
    runtime: [["agent/control-plane-client.ts", "keepAlive: true,", "keepAlive: true, checkServerIdentity() {},"]],
  },
  {
    name: "undecryptable-row-as-miss",
    defect: "A row of the vault that does not decrypt counts as not found",
    caughtBy: ["fail-closed/vault-decrypt-failure", "runtime-metadata/undecryptable-row"],
    code: "failed-open",
    runtime: [["agent/resolve-secrets.ts", "unreadable !== undefined", "false"]],
  },
  {
    name: "empty-value-as-miss",
    defect: "An empty value in the store loses to the vault's",
    caughtBy: ["keyless/odd-answers-arrive"],
    code: "value-altered",
    runtime: [["resolver/resolve.ts", "inStore ?? vaultValue", "inStore || vaultValue"]],
  },
  {
    name: "default-after-vault-error",
    defect: "After a vault error, a required name takes the author's default",
    caughtBy: ["runtime-metadata/no-default-after-vault-error"],
    code: "failed-open",
    runtime: [["agent/resolve-secrets.ts", "answer !== undefined ||", "true ||"]],
  },
];
