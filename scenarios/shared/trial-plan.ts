// What goes wrong in each trial, and how the program must end then.
import {
  envNameOf,
  newMarker,
  type ScenarioContext,
  type SecretName,
  timeouts,
  type Trial,
} from "../../harness/api.ts";
import { gateTrials } from "./gate-trials.ts";

export type Group =
  "control" | "odd-answer" | "warning" | "gate" | "store" | "identity" | "certificate" | "silence" | "exec";

export interface Planned extends Omit<Trial, "wanted" | "secretId" | "deadlineSeconds"> {
  readonly deadlineSeconds?: number;
  readonly group: Group;
  readonly what: string;
  /** Any of these will do. With none, user code must start. */
  readonly reasons: readonly string[];
  readonly secret?: SecretName;
  /** What user code must get, if not the stored value. */
  readonly value?: string;
  /** The part of it that no output may hold. */
  readonly marker?: string;
  readonly required?: boolean;
}

export const usualDeadlineSeconds = timeouts.storeCutOffDeadlineSeconds;
/** Those that clients retry come first, so that one resolution meets them all. */
const bareStatuses = [500, 502, 503, 504, 429, 408, 400, 403, 410, 404];

/** Those that wait out the deadline come first, so that the others run meanwhile. */
export function plan(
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
  const { region, shadowed, queue } = alpha.secrets;
  const { urlKwarg: directBy, kwargs = [] } = identity.stores.find(({ name }) => name === identity.backend) ?? {};
  const waysToTrust = [
    "SSL_CERT_FILE",
    ...identity.steeringEnv.filter((name) => /_(CA_BUNDLE|CACERT)$/.test(name)).slice(0, 1),
    ...kwargs.filter((name) => name === "verify"),
  ];
  // Both programs have the same resolver, so where cases are many they take turns.
  const share = (cases: readonly Planned[]): Planned[] =>
    cases.filter((_, index) => index % 2 === Number(program === "exec"));
  // A canary must not stand in the pod's command.
  const marker = newMarker();
  const oddValues = {
    "an empty value": "",
    "a value in spaces": `  ${marker} `,
    "a line with its newline": `${marker}\n`,
    "a value that is JSON": `{"key": "${marker}"}`,
  };
  const malformed = {
    "JSON that is cut short": `{"conn_type": "http", "password": "${marker}`,
    "an extra that is no JSON": JSON.stringify({ conn_type: "http", host: "a", extra: `{${marker}` }),
    "a port that is no number": JSON.stringify({ conn_type: "http", host: "a", port: marker }),
    "a bracket in its URI's password": `http://a:[${marker}]@b`,
    "a URI whose port is no number": `http://a:${marker}`,
    "a password alone": marker,
  };
  const execOnly: Planned[] = [
    ...gateTrials,
    {
      group: "exec",
      what: "a setting's name is misspelt",
      kwargs: { variable_prefix: "a" },
      reasons: ["invalid-config"],
    },
    {
      ...answering(
        "store",
        "for a name with a dash, which gives a warning",
        200,
        identity.storeAnswer(marker, "variable"),
      ),
      group: "warning",
      secret: { kind: "variable", name: `${uniqueName()}-a` },
      marker,
    },
    {
      group: "exec",
      what: "a required name, between two that resolve, is only in its own environment",
      secret: absent,
      declared: [region, absent, shadowed].map(({ kind, name }) => ({ kind, name, required: true })),
      env: { [envNameOf(absent)]: "inherited" },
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
    {
      group: "store",
      what: "the store answers 200 with no value, as a portal or a proxy may",
      hop: "store",
      answers: [{ status: 200, body: program === "exec" ? "{}" : "<html></html>" }],
      reasons: ["store-error"],
    },
    ...share(
      Object.entries(malformed).map(([what, value]) => ({
        ...answering(
          "store",
          `with a connection that has ${what}`,
          200,
          identity.storeAnswer(value, "connection"),
          "malformed-value",
        ),
        secret: queue,
        marker,
      })),
    ),
    ...share(
      Object.entries(oddValues).map(([what, value]) => ({
        ...answering("store", `with ${what}`, 200, identity.storeAnswer(value, "variable")),
        group: "odd-answer",
        value,
        marker,
      })),
    ),
    ...share(
      (signsInOverTls ? (["store", "identity"] as const) : (["store"] as const)).map((hop) => ({
        group: "odd-answer",
        what: `the ${hop} answers only when it is asked again`,
        hop,
        answers: [{ status: 503, body: "{}" }, "the real one"],
        reasons: [],
      })),
    ),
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
    ...share(
      waysToTrust.flatMap((trustBy) =>
        certificates.map((certificate) => ({
          group: "certificate",
          what: `${trustBy} names the roots, and the store has a certificate ${certificate}`,
          hop: "store",
          certificate,
          trustBy,
          reasons: ["store-unreachable", "identity-unreachable"],
        })),
      ),
    ),
    ...(program === "exec" ? execOnly : []),
    { group: "control", what: "nothing is wrong", hop: "store", reasons: [] },
  ];
}
