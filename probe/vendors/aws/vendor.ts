import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { GetParameterCommand, SSMClient } from "@aws-sdk/client-ssm";
import {
  AssumeRoleCommand,
  AssumeRoleWithWebIdentityCommand,
  GetCallerIdentityCommand,
  STSClient,
  type STSClientConfig,
} from "@aws-sdk/client-sts";
import { readFile } from "node:fs/promises";
import { answer } from "../answer.ts";
import type { Access, CloudAnswer, Vendor } from "../vendor.ts";
import { classify } from "./classify.ts";
import { clientConfig, clientOf } from "./clients.ts";
import { askPodIdentityAgent } from "./pod-identity-agent.ts";
import { refusals } from "./refusals.ts";

export const vendor: Vendor = {
  whoAmI: (access) => withStockChain(access, () => callerIdentity(access)),
  read: (access, secretId) => withStockChain(access, () => read(access, secretId)),
  assume(access, token) {
    const become = access["chained"] ? assumeFromOwnRole : usesAgent(access) ? assumeByAgent : assumeByWebIdentity;
    return answer(() => become(access, token), classify);
  },
  refusals,
};

function usesAgent(access: Access): boolean {
  return access["identity"] === "eks-pod-identity";
}

/** The chain hides why the agent gave nothing behind its next provider's complaint, so the agent is asked again. */
async function withStockChain<T>(access: Access, call: () => Promise<T>): Promise<CloudAnswer<T>> {
  const result = await answer(call, classify);
  if (result.outcome !== "no-credentials" || !usesAgent(access)) return result;
  const direct = await vendor.assume(access, undefined);
  return direct.outcome === "ok" ? result : direct;
}

async function callerIdentity(
  access: Access,
  credentials?: STSClientConfig["credentials"],
): Promise<{ principal: string }> {
  const { Arn } = await new STSClient({ ...clientConfig(access), credentials }).send(new GetCallerIdentityCommand());
  return principalOf(Arn);
}

/** A role's session is reported as the role, and any other caller as it is. */
function principalOf(callerArn = ""): { principal: string } {
  return {
    principal: callerArn.replace(/^arn:([^:]+):sts::(\d+):assumed-role\/([^/]+)\/.*$/, "arn:$1:iam::$2:role/$3"),
  };
}

async function read(access: Access, id: string): Promise<{ value: string }> {
  const value =
    access["store"] === "ssm"
      ? (await clientOf(SSMClient, access).send(new GetParameterCommand({ Name: id, WithDecryption: true }))).Parameter
          ?.Value
      : (await clientOf(SecretsManagerClient, access).send(new GetSecretValueCommand({ SecretId: id }))).SecretString;
  if (value === undefined) throw Object.assign(new Error(), { name: "NoTextValue" });
  return { value };
}

async function assumeByWebIdentity(access: Access, token: string | undefined): Promise<{ principal: string }> {
  const WebIdentityToken =
    token ?? (await readToken(access["tokenFile"] ?? process.env["AWS_WEB_IDENTITY_TOKEN_FILE"]));
  const request = { RoleArn: access["roleArn"], RoleSessionName: "leoflow-probe", WebIdentityToken };
  const { AssumedRoleUser } = await clientOf(STSClient, access).send(new AssumeRoleWithWebIdentityCommand(request));
  return principalOf(AssumedRoleUser?.Arn);
}

async function assumeFromOwnRole(access: Access): Promise<{ principal: string }> {
  const request = new AssumeRoleCommand({ RoleArn: access["roleArn"], RoleSessionName: "leoflow-probe" });
  return principalOf((await clientOf(STSClient, access).send(request)).AssumedRoleUser?.Arn);
}

async function assumeByAgent(access: Access, token: string | undefined): Promise<{ principal: string }> {
  const credentials = await askPodIdentityAgent(
    token ?? (await readToken(process.env["AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"])),
  );
  return callerIdentity(access, credentials);
}

async function readToken(file: string | undefined): Promise<string> {
  if (!file) throw Object.assign(new Error(), { name: "NoTokenFile" });
  return readFile(file, "utf8");
}
