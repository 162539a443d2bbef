import type { Fault } from "../fault.ts";

export const workerFaults: readonly Fault[] = [
  {
    name: "worker-keeps-litter",
    defect: "A worker leaves one attempt's files and processes for the next",
    caughtBy: ["cross-tenant/worker-leaves-nothing"],
    code: "attempt-residue",
    runtime: [["worker/poll-loop.ts", "await sweep();", ""]],
  },
  {
    name: "worker-keeps-failed-litter",
    defect: "A worker cleans up only after an attempt that succeeded",
    caughtBy: ["cross-tenant/worker-leaves-nothing"],
    code: "attempt-residue",
    runtime: [["worker/poll-loop.ts", "await sweep();", "if (ending.reason === undefined) await sweep();"]],
  },
  {
    name: "worker-polls-any-tenant",
    defect: "A worker is given any tenant's task",
    caughtBy: ["cross-tenant/worker-polls-own-tenant"],
    code: "tenant-leak",
    runtime: [["control-plane/store/attempts.ts", "NOT revoked AND tenant = ?", "NOT revoked AND ? IS NOT NULL"]],
  },
  {
    name: "lost-poll-strands-task",
    defect: "A task that was handed out once is never handed out again",
    caughtBy: ["runtime-metadata/lost-poll"],
    code: "task-failed",
    runtime: [["control-plane/store/attempts.ts", "offerMs = 20_000", "offerMs = 86_400_000"]],
  },
  {
    name: "worker-for-any-definition",
    defect: "A worker is started for a task definition that does not exist",
    caughtBy: ["runtime-metadata/unknown-definition"],
    code: "registration-wrong",
    runtime: [["control-plane/rest/worker-routes.ts", "unknown.length > 0", "false"]],
  },
  {
    name: "environment-provider-first",
    defect: "The environment provider is asked before the secrets provider",
    caughtBy: ["runtime-metadata/secrets-first"],
    code: "metadata-wrong",
    runtime: [["control-plane/services/runtime-metadata.ts", "providers.reduce<", "providers.reduceRight<"]],
  },
  {
    name: "no-environment-fallback",
    defect: "Only the secrets provider is asked",
    caughtBy: ["runtime-metadata/environment-fallback"],
    code: "metadata-wrong",
    runtime: [["control-plane/services/runtime-metadata.ts", "providers.reduce<", "providers.slice(0, -1).reduce<"]],
  },
  {
    name: "missing-name-is-empty",
    defect: "A name that no provider has gets an empty value",
    caughtBy: ["runtime-metadata/missing-name"],
    code: "metadata-wrong",
    runtime: [
      ["control-plane/services/runtime-metadata.ts", 'omitted.set(name, "no provider has it")', 'values.set(name, "")'],
    ],
  },
  {
    name: "empty-map-sent",
    defect: "An empty map is sent, and not left out",
    caughtBy: ["runtime-metadata/empty-map"],
    code: "metadata-wrong",
    runtime: [["agent/runtime-metadata.ts", "values.size === 0", "false"]],
  },
  {
    name: "metadata-prefix-optional",
    defect: "A name is also looked up without its prefix",
    caughtBy: ["runtime-metadata/prefix-boundary"],
    code: "name-escapes-prefix",
    runtime: [
      [
        "control-plane/services/runtime-metadata.ts",
        "env[prefix + stemOf(tenant) + name]",
        "env[prefix + stemOf(tenant) + name] ?? env[name]",
      ],
    ],
  },
  {
    name: "noop-provider-reads",
    defect: "The noop secrets provider reads the vault",
    caughtBy: ["runtime-metadata/noop-providers"],
    code: "metadata-wrong",
    runtime: [["control-plane/services/runtime-metadata.ts", 'secrets === "vault" ?', 'secrets !== "env" ?']],
  },
  {
    name: "metadata-logged",
    defect: "The control plane logs the map",
    caughtBy: ["runtime-metadata/wire-only"],
    code: "metadata-stored",
    runtime: [["control-plane/agents/poll-routes.ts", "attempt: id, omitted }", "attempt: id, omitted, values }"]],
  },
  {
    name: "metadata-skips-store",
    defect: "A worker does not ask the store for runtime metadata",
    caughtBy: ["runtime-metadata/store-first"],
    code: "metadata-wrong",
    runtime: [["agent/runtime-metadata.ts", 'kind: "variable",', 'kind: "variable", vaultOnly: true,']],
  },
];
