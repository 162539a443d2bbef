import { appendFileSync, openSync } from "node:fs";
import { join } from "node:path";
import { installedVersion, ownPart, type Part } from "../../toolchain/versions.ts";
import { clusterTokenVerifier } from "../cluster-tokens.ts";
import type { RunningStandIn, StandInHost, StartStandIn } from "../stand-in.ts";
import { podIdentityWebhook } from "./admission/webhook.ts";
import { emulatorBackend } from "./emulator/backend.ts";
import { adminRoleName, seedAccount } from "./emulator/seed.ts";
import { motoUrl } from "./emulator/upstream.ts";
import { type AwsState, createGate } from "./gate/gate.ts";
import { createSessions } from "./gate/sessions.ts";
import { region } from "./iam/account.ts";
import { instanceMetadata } from "./instance-metadata.ts";
import { podIdentityAgent } from "./pod-identity-agent.ts";

const adminSessionSeconds = 365 * 86_400;

/** AWS in front of a moto of its own. */
export const start: StartStandIn = async (host) => {
  const { hostname, port } = new URL(motoUrl);
  host.supervise("moto", "moto_server", ["--host", hostname, "--port", port]);
  const parts = async (): Promise<Part[]> => [
    gatePart(),
    { role: "AWS emulator", name: "moto", version: installedVersion("moto_server", "moto") },
    ownPart("AWS pod identity webhook", "stand-in"),
  ];
  return { ...startAws(host, motoUrl), parts };
};

export function gatePart(): Part {
  return ownPart("AWS STS, IAM checks, EKS API, Pod Identity agent and instance metadata", "stand-in");
}

/** AWS in front of the moto or LocalStack at `upstreamUrl`, which must be empty and may still be starting. */
export function startAws(
  host: Omit<StandInHost, "supervise" | "ca">,
  upstreamUrl: string,
  associations: AwsState["associations"] = new Map(),
): RunningStandIn {
  const ready = seedAccount(upstreamUrl, host.issuer);
  const log = openSync(join(host.stateDir, "access.log"), "a");
  const state: AwsState = {
    backend: emulatorBackend(upstreamUrl, ready),
    sessions: createSessions(),
    associations,
    issuer: host.issuer,
    verifyToken: clusterTokenVerifier(host),
    log: (record) => appendFileSync(log, `${JSON.stringify({ time: new Date(), ...record })}\n`),
  };
  const handle = createGate(state);
  const admin = state.sessions.issue({ name: adminRoleName }, "lab", adminSessionSeconds);
  return {
    services: [
      { hosts: regionalHosts("sts"), handle },
      { hosts: ["sts.amazonaws.com"], handle },
      { hosts: regionalHosts("secretsmanager", "ssm"), handle },
      { hosts: [...regionalHosts("kms", "eks"), "iam.amazonaws.com"], handle },
    ],
    linkLocal: [instanceMetadata(state), podIdentityAgent(state)],
    webhooks: [podIdentityWebhook(host.kube, state)],
    adminEnv: {
      AWS_REGION: region,
      AWS_ACCESS_KEY_ID: admin.accessKeyId,
      AWS_SECRET_ACCESS_KEY: admin.secretAccessKey,
      AWS_SESSION_TOKEN: admin.sessionToken,
    },
    ready,
  };
}

function regionalHosts(...services: string[]): string[] {
  return services.map((service) => `${service}.${region}.amazonaws.com`);
}
