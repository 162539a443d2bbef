// An audit makes five calls for each pair of tenants, which cost four times the CPU through the SDK's clients.
// These are the same calls, with the SDK's endpoint, credentials and signer. They tell a plain refusal, and nothing else.
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { GetParameterCommand, SSMClient } from "@aws-sdk/client-ssm";
import { AssumeRoleCommand, STSClient } from "@aws-sdk/client-sts";
import { getEndpointFromInstructions } from "@smithy/core/endpoints";
import { readFileSync } from "node:fs";
import { barePost } from "../../shared/bare-https.ts";
import type { Refusals } from "../vendor.ts";
import { refusedKey } from "./classify.ts";
import { clientOf, timeouts } from "./clients.ts";

type Client = SecretsManagerClient | SSMClient | STSClient;
type Command = Parameters<typeof getEndpointFromInstructions>[1];
type Post = (headers: Record<string, string>, body: string, signed?: boolean) => Promise<string>;

const posts = new Map<Client, Promise<Post>>();

export const refusals: Refusals = {
  async read(access, id) {
    const [post, target, input] =
      access["store"] === "ssm"
        ? [
            postOf(clientOf(SSMClient, access), GetParameterCommand),
            "AmazonSSM.GetParameter",
            { Name: id, WithDecryption: true },
          ]
        : [
            postOf(clientOf(SecretsManagerClient, access), GetSecretValueCommand),
            "secretsmanager.GetSecretValue",
            { SecretId: id },
          ];
    const headers = { "content-type": "application/x-amz-json-1.1", "x-amz-target": target };
    const { __type: type, message, Message } = JSON.parse((await (await post)(headers, JSON.stringify(input))) || "{}");
    return /(^|#)AccessDeniedException$/.test(type) && !refusedKey.test(message ?? Message);
  },

  async assume(access) {
    const { roleArn = "", chained, tokenFile = process.env["AWS_WEB_IDENTITY_TOKEN_FILE"] ?? "" } = access;
    if (!roleArn || !(chained || access["identity"] === "irsa")) return false;
    const form = new URLSearchParams({
      Version: "2011-06-15",
      RoleArn: roleArn,
      RoleSessionName: "leoflow-probe",
      ...(chained
        ? { Action: "AssumeRole" }
        : { Action: "AssumeRoleWithWebIdentity", WebIdentityToken: readFileSync(tokenFile, "utf8") }),
    });
    const post = await postOf(clientOf(STSClient, access), AssumeRoleCommand);
    const error = await post({ "content-type": "application/x-www-form-urlencoded" }, String(form), Boolean(chained));
    return error.includes("<Code>AccessDenied</Code>");
  },
};

function postOf(client: Client, command: Command): Promise<Post> {
  if (!posts.has(client)) posts.set(client, connect(client, command));
  return posts.get(client) as Promise<Post>;
}

/** A post gives the body of an answer with status 400 or 403. Any other may hold a secret. */
async function connect({ config }: Client, command: Command): Promise<Post> {
  const { url } = await getEndpointFromInstructions({}, command, config as never);
  const { protocol, hostname, host, pathname: path } = url;
  const post = barePost(url, timeouts.connectionTimeout);
  const signer = await config.signer();
  return async (given, body, signed = true) => {
    const unsigned = { method: "POST", protocol, hostname, path, headers: { ...given, host }, body };
    const { headers } = signed ? await signer.sign(unsigned) : unsigned;
    const answer = await post(headers, body);
    return [400, 403].includes(answer.status) ? answer.body : "";
  };
}
