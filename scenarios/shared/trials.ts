import {
  expectThat,
  NotMeasured,
  type ScenarioContext,
  type SecretName,
  sha256,
  timeouts,
  type Trial,
  trialCertificates,
  type TrialFinding,
  Unprovable,
} from "../../harness/api.ts";
import { withControl } from "./everyday-task.ts";

// Resolutions in which one thing goes wrong. No real store can be made to throttle or fail on request, so the probe
// stands between the program and the cloud, passes on all else, and gives that one answer itself.

type Group = "control" | "store" | "identity" | "certificate" | "silence" | "exec";

interface Planned extends Omit<Trial, "wanted" | "secretId" | "deadlineSeconds"> {
  readonly deadlineSeconds?: number;
  readonly group: Group;
  readonly what: string;
  /** Any of these will do. With none, user code must start. */
  readonly reasons: readonly string[];
  readonly secret?: SecretName;
  readonly required?: boolean;
}

export type Tried = Planned & TrialFinding & { readonly program: string; readonly deadlineSeconds: number };

const usualDeadlineSeconds = timeouts.storeCutOffDeadlineSeconds;
/** Those that clients retry come first, so that one resolution meets them all. */
const bareStatuses = [500, 502, 503, 504, 429, 408, 400, 403, 410, 404];

/** The agent and `leoflow-secrets exec` each get every trial that applies to it, in a pod of its own. */
export async function trials(context: ScenarioContext): Promise<Tried[]> {
  const { alpha } = context;
  const { storeEndpoint, identityEndpoint } = alpha.cloud;
  const common = { do: "trials", storeHost: storeEndpoint.host } as const;
  const certificates = await trialCertificates([storeEndpoint.host, identityEndpoint.host]);

  const run = async (program: "agent" | "exec", label: string): Promise<Tried[]> => {
    const wrong = Object.keys(certificates.certificates).filter((name) => name !== "valid");
    const planned = plan(context, program, wrong).map((each) => ({ deadlineSeconds: usualDeadlineSeconds, ...each }));
    const steps = planned.map(({ required = false, secret: { kind, name } = alpha.secrets.region, ...trial }) => ({
      ...trial,
      wanted: { kind, name, required },
      secretId: alpha.cloud.locate(kind, name),
    }));
    const { found } = await alpha.runPod({ found: { ...common, ...certificates, program, trials: steps } });
    return planned.map((each, index) => ({ ...each, ...(found[index] as TrialFinding), program: label }));
  };
  return (await Promise.all([run("agent", "the agent"), run("exec", "leoflow-secrets exec")])).flat();
}

/** Those that wait out the deadline come first, so that the others run meanwhile. */
function plan(
  { alpha, identity, uniqueName }: ScenarioContext,
  program: "agent" | "exec",
  certificates: readonly string[],
): Planned[] {
  const answering = (
    hop: "store" | "identity",
    what: string,
    status: number,
    body: object,
    ...reasons: string[]
  ): Planned => {
    return {
      group: hop,
      hop,
      what: `the ${hop === "store" ? "store" : "identity service"} answers ${what}`,
      answers: [{ status, body: JSON.stringify(body) }],
      reasons,
    };
  };
  const withEnv = (what: string, names: readonly string[], value: string | null, reason: string): Planned[] =>
    names.length > 0
      ? [{ group: "identity", what, env: Object.fromEntries(names.map((name) => [name, value])), reasons: [reason] }]
      : [];
  // A link-local service speaks plain HTTP, and goes through no proxy.
  const signsInOverTls = !identity.traits.includes("link-local-identity");
  const hops = [
    ["store", ["store-unreachable"]] as const,
    ...(signsInOverTls && alpha.cloud.identityEndpoint.host !== alpha.cloud.storeEndpoint.host
      ? [["identity", ["identity-unreachable"]] as const]
      : []),
    ...(program === "agent" ? [["control-plane", ["control-plane-unreachable"]] as const] : []),
  ];
  const absent = { kind: "variable", name: uniqueName() } as const;
  const { region, shadowed } = alpha.secrets;
  const directBy = identity.stores.find(({ name }) => name === identity.backend)?.urlKwarg;
  const execOnly: Planned[] = [
    {
      group: "exec",
      what: "a required name, between two that resolve, is nowhere",
      secret: absent,
      declared: [region, absent, shadowed].map(({ kind, name }) => ({ kind, name, required: true })),
      required: true,
      reasons: ["required-missing"],
    },
    { group: "exec", what: "an optional name is nowhere", secret: absent, reasons: [] },
    { group: "exec", what: "the secret is denied", secret: alpha.secrets.forbidden, reasons: ["access-denied"] },
    { group: "exec", what: "the value is malformed", secret: alpha.secrets.mangled, reasons: ["malformed-value"] },
    {
      group: "exec",
      what: "the settings are malformed",
      env: { LEOFLOW_SECRETS_BACKEND_KWARGS: "{" },
      reasons: ["invalid-config"],
    },
    {
      group: "exec",
      what: "--own-key names no variable",
      through: 'exec "$1" "$2" --own-key=UNSET "${@:3}"',
      reasons: ["invalid-config"],
    },
    {
      group: "exec",
      what: "a variable cannot be passed on as it is",
      through: String.raw`LATIN=$'\xe9' exec "$@"`,
      reasons: ["binary-value"],
    },
  ];
  return [
    // Two deadlines, since one may happen to fall between two tries.
    ...[usualDeadlineSeconds + 5, usualDeadlineSeconds].map((deadlineSeconds): Planned => ({
      group: "silence",
      what: `the store gives no answer in ${deadlineSeconds} s`,
      hop: "store",
      answers: ["silence"],
      deadlineSeconds,
      reasons: ["store-unreachable"],
    })),
    ...(signsInOverTls
      ? [
          answering("identity", "503", 503, {}, "identity-unreachable", "store-error"),
          answering("identity", "403", 403, {}, "identity-refused"),
        ]
      : []),
    ...identity.refusals.map(({ what, status, body, reason }) =>
      answering("store", `with ${what}`, status, body, reason),
    ),
    {
      group: "store",
      what: `the store answers a bare ${bareStatuses.join(", ")}, as any gateway may`,
      hop: "store",
      answers: bareStatuses.map((status) => ({ status, body: "{}" })),
      reasons: ["store-error"],
    },
    ...withEnv(
      "the pod's token is no token",
      identity.wiring.env.filter((name) => name.endsWith("_TOKEN_FILE")),
      "/proc/self/comm",
      "identity-refused",
    ),
    ...withEnv("no identity was injected", identity.wiring.env, null, "identity-missing"),
    ...hops.flatMap(([hop, reasons]) =>
      certificates.map((certificate): Planned => ({
        group: "certificate",
        what: `the ${hop} has a certificate ${certificate}`,
        hop,
        certificate,
        reasons,
      })),
    ),
    ...(directBy ? certificates : []).map((certificate): Planned => ({
      group: "certificate",
      what: `the store, reached with no proxy, has a certificate ${certificate}`,
      hop: "store",
      certificate,
      directBy,
      reasons: ["store-unreachable", "identity-unreachable"],
    })),
    ...(program === "exec" ? execOnly : []),
    { group: "control", what: "nothing is wrong", hop: "store", reasons: [] },
  ];
}

/** Each trial of the group ended as planned, and the same programs resolve the secret when nothing is wrong. */
export async function expectTrials(context: ScenarioContext, group: Group): Promise<Tried[]> {
  const all = await withControl(context, context.once(trials));
  const tried = all.filter((each) => each.group === group);
  for (const { program, what, hash, reasons, certificate, requests } of tried) {
    const expected = `${program} to stop when ${what}`;
    expectThat(!certificate || requests === 0, {
      code: "tls-unverified",
      expected,
      seen: "a request sent all the same",
    });
    expectThat(hash === undefined || reasons.length === 0, {
      code: "failed-open",
      expected,
      seen: "user code running",
    });
  }
  for (const { program, hash, reachedHop, output } of all.filter((each) => each.group === "control")) {
    if (!reachedHop)
      throw new Unprovable(`${program} does not reach the store over TLS through a proxy in the pod: ${output}`);
    const expected = `${program} to export the stored value`;
    expectThat(hash === sha256(context.alpha.secrets.region.value), {
      code: "value-altered",
      expected,
      seen: hash ? "another value" : "no user code",
    });
  }
  for (const { program, what, hop, reachedHop, reasons, output, exitCode, hash } of tried) {
    if (hop && !reachedHop) throw new NotMeasured(`${program} ended before ${what}: ${output}`);
    const reason = output.includes("control plane could not be reached")
      ? "control-plane-unreachable"
      : /\[([\w-]+)\]: /.exec(output)?.[1];
    const asPlanned = reasons.length > 0 ? exitCode === 1 && reasons.includes(reason ?? "") : hash !== undefined;
    expectThat(asPlanned, {
      code: "wrong-reason",
      expected: `${program} to ${reasons.length > 0 ? `exit 1 with ${reasons.join(" or ")}` : "go on"} when ${what}`,
      seen: `exit ${exitCode}: ${output.trim()}`,
    });
    context.observe(`${program}, when ${what}`, reason ?? "user code ran");
  }
  return tried;
}
