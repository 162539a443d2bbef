import { randomBytes } from "node:crypto";
import { z } from "zod";
import { clusterArn, clusterName, pageSize, regionalArn } from "../iam/account.ts";
import { tagContext } from "../iam/conditions.ts";
import { type Caller, requireAllowed } from "./authorize.ts";
import { AwsError } from "./aws-error.ts";
import { type Backend, roleByArn } from "./backend.ts";
import { actionOf, type AwsCall, readParams } from "./call.ts";

export interface Association {
  readonly clusterName: string;
  readonly associationId: string;
  readonly associationArn: string;
  readonly namespace: string;
  readonly serviceAccount: string;
  readonly roleArn: string;
  readonly tags: Readonly<Record<string, string>>;
}

export interface EksState {
  readonly backend: Backend;
  readonly issuer: string;
  /** By id. */
  readonly associations: Map<string, Association>;
}

export function associationOf(state: EksState, namespace: string, serviceAccount: string): Association | undefined {
  return [...state.associations.values()].find(
    (each) => each.namespace === namespace && each.serviceAccount === serviceAccount,
  );
}

/** The cluster and its Pod Identity associations. Neither emulator has both, so the gate keeps them itself. */
export async function answerEks(call: AwsCall, caller: Caller, state: EksState): Promise<Response> {
  if (call.operation === "ListClusters") {
    requireAllowed(call, caller, [{ action: actionOf(call), resource: "*" }]);
    return Response.json({ clusters: [clusterName] });
  }
  if (call.params["clusterName"] !== clusterName) throw notFound("cluster");
  if (call.operation === "CreatePodIdentityAssociation") return createAssociation(call, caller, state);
  if ("associationId" in call.params) return describeOrDelete(call, caller, state);

  requireAllowed(call, caller, [{ action: actionOf(call), resource: clusterArn }]);
  if (call.operation === "ListPodIdentityAssociations") return listAssociations(call, state);
  return Response.json({
    cluster: { name: clusterName, arn: clusterArn, status: "ACTIVE", identity: { oidc: { issuer: state.issuer } } },
  });
}

async function createAssociation(call: AwsCall, caller: Caller, state: EksState): Promise<Response> {
  const text = z.string().min(1);
  const tags = z.record(text, z.string()).default({});
  const params = readParams(call, z.object({ namespace: text, serviceAccount: text, roleArn: text, tags }));
  const context = { ...tagContext("aws:RequestTag", params.tags), "iam:PassedToService": "pods.eks.amazonaws.com" };
  requireAllowed(call, caller, [
    { action: actionOf(call), resource: clusterArn, context },
    ...("tags" in call.params ? [{ action: "eks:TagResource", resource: clusterArn, context }] : []),
    { action: "iam:GetRole", resource: params.roleArn },
    { action: "iam:PassRole", resource: params.roleArn, context },
  ]);
  if (!(await roleByArn(state.backend, params.roleArn))) {
    throw new AwsError(400, "InvalidParameterException", "Role provided in the request does not exist");
  }
  if (associationOf(state, params.namespace, params.serviceAccount)) {
    throw new AwsError(409, "ResourceInUseException", "Association already exists");
  }
  const associationId = `a-${randomBytes(9).toString("hex").slice(1)}`;
  const associationArn = regionalArn("eks", `podidentityassociation/${clusterName}/${associationId}`);
  const association = { ...params, clusterName, associationId, associationArn };
  state.associations.set(associationId, association);
  return Response.json({ association });
}

function describeOrDelete(call: AwsCall, caller: Caller, state: EksState): Response {
  const association = state.associations.get(String(call.params["associationId"]));
  if (!association) throw notFound("association");
  const context = tagContext("aws:ResourceTag", association.tags);
  requireAllowed(call, caller, [{ action: actionOf(call), resource: association.associationArn, context }]);
  if (call.operation === "DeletePodIdentityAssociation") state.associations.delete(association.associationId);
  return Response.json({ association });
}

function listAssociations(call: AwsCall, state: EksState): Response {
  const optional = z.string().optional();
  const query = readParams(
    call,
    z.object({ namespace: optional, serviceAccount: optional, nextToken: z.string().default("") }),
  );
  const remaining = [...state.associations.values()]
    .filter((each) => each.associationId > query.nextToken)
    .filter((each) => each.namespace === (query.namespace ?? each.namespace))
    .filter((each) => each.serviceAccount === (query.serviceAccount ?? each.serviceAccount))
    .sort((a, b) => (a.associationId < b.associationId ? -1 : 1));
  const page = remaining.slice(0, pageSize);
  return Response.json({
    // As on AWS, a summary has neither role nor tags.
    associations: page.map((each) => ({ ...each, roleArn: undefined, tags: undefined })),
    nextToken: remaining.length > pageSize ? page.at(-1)?.associationId : undefined,
  });
}

function notFound(what: string): AwsError {
  return new AwsError(404, "ResourceNotFoundException", `No such ${what}`);
}
