import { z } from "zod";
import { iamArn, regionalArn } from "../iam/account.ts";
import { type RequestContext, tagContext } from "../iam/conditions.ts";
import type { AccessRequest } from "../iam/policy.ts";
import { notEmulated } from "./aws-error.ts";
import type { Backend } from "./backend.ts";
import { actionOf, type AwsCall, readParams } from "./call.ts";

/** What a call needs its caller to be allowed. */
export interface Needs {
  readonly requests: readonly AccessRequest[];
  /** The customer's key that the service uses in the caller's name. */
  readonly key?: { readonly id: string; readonly actions: readonly string[] };
}

type NeedsOf = (call: AwsCall, backend: Backend) => Needs | Promise<Needs>;

const text = z.string().min(1);
const secretParams = z.object({ SecretId: text });
const parameterParams = z.object({ Name: text, WithDecryption: z.boolean().optional() });
const writeActions = ["kms:GenerateDataKey", "kms:Decrypt"];

/** Only what is listed is forwarded: a batch read or a resource policy would get round the checks. */
const needsByAction = new Map<string, NeedsOf>([
  ["secretsmanager:CreateSecret", createSecret],
  ["secretsmanager:GetSecretValue", onSecret(["kms:Decrypt"])],
  ["secretsmanager:PutSecretValue", onSecret(writeActions)],
  ["secretsmanager:DescribeSecret", onSecret([])],
  ["secretsmanager:DeleteSecret", onSecret([])],
  ["secretsmanager:ListSecrets", (call) => on(call, "*")],
  ["ssm:PutParameter", putParameter],
  ["ssm:GetParameter", getParameter],
  ["ssm:GetParameterHistory", getParameter],
  ["ssm:DeleteParameter", (call) => on(call, parameterArn(readParams(call, z.object({ Name: text })).Name))],
  [
    "ssm:ListTagsForResource",
    (call) => on(call, parameterArn(readParams(call, z.object({ ResourceId: text })).ResourceId)),
  ],
  ["ssm:DescribeParameters", (call) => on(call, regionalArn("ssm", "*"))],
  ["kms:CreateKey", createKey],
  ["kms:DescribeKey", onKey],
  ["kms:DisableKey", onKey],
  ["kms:ListResourceTags", onKey],
  ["kms:ScheduleKeyDeletion", onKey],
  ["kms:ListKeys", (call) => on(call, "*")],
]);

export async function needsOf(call: AwsCall, backend: Backend): Promise<Needs> {
  const needs = call.service === "iam" ? onIam : needsByAction.get(actionOf(call));
  if (!needs) throw notEmulated(actionOf(call));
  return needs(call, backend);
}

/** Tagging at creation is a permission of its own. */
function on(call: AwsCall, resource: string, extra: { context?: RequestContext; tagAction?: string } = {}): Needs {
  const tagged = "Tags" in call.params || "Tags.member.1.Key" in call.params;
  const actions = tagged && extra.tagAction ? [actionOf(call), extra.tagAction] : [actionOf(call)];
  return { requests: actions.map((action) => ({ action, resource, context: extra.context })) };
}

function usingKey(needs: Needs, id: string | undefined, actions: readonly string[]): Needs {
  const isCustomerKey = id !== undefined && !id.includes("alias/aws/");
  return isCustomerKey && actions.length > 0 ? { ...needs, key: { id, actions } } : needs;
}

/** The ARN of a secret ends in six random characters, which one that does not exist is taken to have too. */
function absentSecretArn(id: string): string {
  return id.startsWith("arn:") ? id : regionalArn("secretsmanager", `secret:${id}-XXXXXX`);
}

function createSecret(call: AwsCall): Needs {
  const { Name, KmsKeyId } = readParams(call, z.object({ Name: text, KmsKeyId: text.optional() }));
  return usingKey(on(call, absentSecretArn(Name), { tagAction: "secretsmanager:TagResource" }), KmsKeyId, writeActions);
}

function onSecret(keyActions: readonly string[]): NeedsOf {
  return async (call, backend) => {
    const { SecretId } = readParams(call, secretParams);
    const secret = await backend.secret(SecretId);
    return usingKey(on(call, secret?.arn ?? absentSecretArn(SecretId)), secret?.keyId, keyActions);
  };
}

function parameterArn(name: string): string {
  return regionalArn("ssm", `parameter/${name.replace(/^\//, "")}`);
}

function putParameter(call: AwsCall): Needs {
  const { Name, KeyId } = readParams(call, z.object({ Name: text, KeyId: text.optional() }));
  return usingKey(on(call, parameterArn(Name), { tagAction: "ssm:AddTagsToResource" }), KeyId, ["kms:Encrypt"]);
}

async function getParameter(call: AwsCall, backend: Backend): Promise<Needs> {
  const { Name, WithDecryption } = readParams(call, parameterParams);
  const withoutSelector = Name.replace(regionalArn("ssm", "parameter"), "").replace(/:.*/s, "");
  const keyId = WithDecryption ? await backend.parameterKeyId(withoutSelector) : undefined;
  return usingKey(on(call, parameterArn(withoutSelector)), keyId, ["kms:Decrypt"]);
}

function createKey(call: AwsCall): Needs {
  const { Tags } = readParams(
    call,
    z.object({ Tags: z.array(z.object({ TagKey: text, TagValue: z.string() })).default([]) }),
  );
  const tags = Object.fromEntries(Tags.map((tag) => [tag.TagKey, tag.TagValue]));
  return on(call, "*", { context: tagContext("aws:RequestTag", tags), tagAction: "kms:TagResource" });
}

async function onKey(call: AwsCall, backend: Backend): Promise<Needs> {
  const key = await backend.key(readParams(call, z.object({ KeyId: text })).KeyId);
  return on(call, key?.arn ?? "*", { context: tagContext("aws:ResourceTag", key?.tags ?? {}) });
}

async function onIam(call: AwsCall, backend: Backend): Promise<Needs> {
  const optional = text.optional();
  const params = readParams(
    call,
    z.object({
      RoleName: optional,
      Path: text.default("/"),
      PermissionsBoundary: optional,
      OpenIDConnectProviderArn: optional,
      PolicyArn: optional,
      PolicySourceArn: optional,
    }),
  );
  if (params.RoleName === undefined) {
    return on(call, params.OpenIDConnectProviderArn ?? params.PolicyArn ?? params.PolicySourceArn ?? "*");
  }
  const existing = call.operation === "CreateRole" ? undefined : await backend.role(params.RoleName);
  const boundary = params.PermissionsBoundary ?? existing?.boundary?.arn;
  return on(call, existing?.arn ?? iamArn(`role${params.Path}${params.RoleName}`), {
    context: boundary === undefined ? {} : { "iam:PermissionsBoundary": boundary },
    tagAction: "iam:TagRole",
  });
}
