import type { Fault, Patch } from "../fault.ts";

export const leakFaults: readonly Fault[] = [
  {
    name: "secret-in-log",
    defect: "The agent logs each value that it exports",
    caughtBy: ["keyless/no-secret-at-rest"],
    code: "secret-in-log",
    runtime: [
      [
        "agent/resolve-secrets.ts",
        "exported.map(describeSecret)",
        "exported.map(({ name, value }) => `${name}=${value}`)",
      ],
    ],
  },
  {
    name: "token-in-log",
    defect: "The agent logs its JWT",
    caughtBy: ["keyless/no-secret-at-rest"],
    code: "secret-in-log",
    runtime: [
      [
        "agent/control-plane-client.ts",
        "return withToken(agent_token);",
        'console.log("signed in with", agent_token); return withToken(agent_token);',
      ],
    ],
  },
  {
    name: "secret-in-pod-spec",
    defect: "The control plane puts the vault's values in the pod's env",
    caughtBy: ["keyless/no-secret-at-rest"],
    code: "secret-in-api-object",
    runtime: [
      [
        "control-plane/pods/dispatch.ts",
        "import { logEvent }",
        'import { vaultSecrets } from "../agents/vault-secrets.ts"; import { logEvent }',
      ],
      addToPod("vaultSecrets(attempt, services).variables"),
    ],
  },
  {
    name: "secret-in-termination-record",
    defect: "The termination record holds the task's secrets, in base64",
    caughtBy: ["keyless/no-secret-at-rest"],
    code: "secret-in-api-object",
    runtime: [
      [
        "agent/resolve-secrets.ts",
        "return env;",
        'globalThis.exported = Buffer.from(JSON.stringify(env)).toString("base64"); return env;',
      ],
      ["agent/outcome.ts", 'author: "agent"', 'author: "agent", debug: globalThis.exported'],
    ],
  },
  {
    name: "jwt-in-pod-spec",
    defect: "The control plane puts the agent's JWT in the pod's env",
    caughtBy: ["keyless/no-credential-in-pod", "three-token/both-tokens-in-one-pod"],
    code: "static-credentials",
    runtime: [
      [
        "control-plane/pods/dispatch.ts",
        "  try {",
        '  const jwt = await services.tokens.issue("leoflow-agent", { sub: attempt.id }, 600);\n  try {',
      ],
      addToPod("{ LEOFLOW_AGENT_TOKEN: jwt }"),
    ],
  },
  {
    name: "reason-quotes-sdk",
    defect: "A denial's reason is the SDK's own error",
    identity: "irsa",
    caughtBy: ["fail-closed/legible-reason"],
    code: "reason-leaks",
    runtime: [
      [
        "resolver/aws/store-client.ts",
        ": accessDenied()",
        ': new ResolutionError("access-denied", `${name}: ${message}`)',
      ],
    ],
  },
  {
    name: "cloud-credentials-in-log",
    defect: "The resolver logs the secret key that STS gave it",
    identity: "irsa",
    caughtBy: ["keyless/nothing-printed"],
    code: "secret-in-log",
    runtime: [
      [
        "resolver/aws/credentials.ts",
        "return { accessKeyId:",
        'session.notes.set("identity", SecretAccessKey); return { accessKeyId:',
      ],
    ],
  },
  {
    name: "exec-prints-values",
    defect: "exec prints what it exports",
    caughtBy: ["keyless/nothing-printed"],
    code: "secret-in-log",
    runtime: [
      [
        "resolver/exec/exec.ts",
        "return { ...exportedEnv(secrets),",
        "report(JSON.stringify(secrets)); return { ...exportedEnv(secrets),",
      ],
    ],
  },
];

/** `env` is source code, for an object of variables. */
function addToPod(env: string): Patch {
  const changed = `taskPod(attempt, { ...tenant, env: { ...tenant.env, ...${env} } }, services)`;
  return ["control-plane/pods/dispatch.ts", "taskPod(attempt, tenant, services)", changed];
}
