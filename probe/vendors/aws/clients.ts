import type { STSClientConfig } from "@aws-sdk/client-sts";
import type { Access } from "../vendor.ts";

type ClientConfig = Pick<STSClientConfig, "region" | "maxAttempts" | "requestHandler">;

export const timeouts = { connectionTimeout: 4000, requestTimeout: 15_000, throwOnRequestTimeout: true };

const clients = new Map<unknown, Map<string | undefined, unknown>>();

/** It names no credentials, so the SDK runs its stock chain. */
export function clientConfig(access: Access): ClientConfig {
  return { region: access["region"], maxAttempts: 2, requestHandler: timeouts };
}

/** One for each service and region, so that an audit's many calls share a sign-in and its connections. */
export function clientOf<T>(Client: new (config: ClientConfig) => T, access: Access): T {
  const byRegion = clients.get(Client) ?? new Map<string | undefined, unknown>();
  const client = byRegion.get(access["region"]) ?? new Client(clientConfig(access));
  clients.set(Client, byRegion.set(access["region"], client));
  return client as T;
}
