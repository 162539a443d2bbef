import { z } from "zod";
import type { RequestContext } from "../iam/conditions.ts";
import type { Decision } from "../iam/policy.ts";
import { decideForRole, type Role } from "../iam/role.ts";
import { AwsError } from "./aws-error.ts";
import { type Backend, roleByArn } from "./backend.ts";
import { type AwsCall, readParams } from "./call.ts";
import { queryResponse } from "./responses.ts";

const strictestFirst: readonly Decision[] = ["explicitDeny", "implicitDeny", "allowed"];

/** `iam:SimulatePrincipalPolicy` for a role, by the evaluator that judges real calls. */
export async function simulatePrincipalPolicy(call: AwsCall, backend: Backend): Promise<Response> {
  const role = await roleByArn(backend, readParams(call, z.object({ PolicySourceArn: z.string() })).PolicySourceArn);
  if (!role) throw new AwsError(404, "NoSuchEntity", "The role cannot be found");

  const actions = members(call, "ActionNames");
  const resources = members(call, "ResourceArns").filter((resource) => resource !== "*");
  // AWS does not publish which actions it takes together, and refuses some pairs even within one service.
  if (actions.length > 1 && resources.length > 0) {
    throw new AwsError(400, "InvalidInput", `${actions.join(" and ")} require different authorization information`);
  }
  const values = members(call, "ContextEntries", ".ContextKeyValues.member.1");
  const keys = members(call, "ContextEntries", ".ContextKeyName");
  const context = Object.fromEntries(keys.map((key, index) => [key, values[index] ?? ""]));
  const results = actions.map((action) => evaluate(role, action, resources, context));
  return queryResponse(call, { IsTruncated: false, EvaluationResults: { member: results } });
}

/** With named resources, the top level has only the strictest decision, and the detail is under each resource. */
function evaluate(role: Role, action: string, resources: readonly string[], context: RequestContext): object {
  const decide = (resource: string): Decision => decideForRole(role, { action, resource, context });
  const MissingContextValues = { member: missingKeys(role, context) };
  const head = { EvalActionName: action, EvalResourceName: "*" };
  if (resources.length === 0) return { ...head, EvalDecision: decide("*"), MissingContextValues };

  const member = resources.map((resource) => ({
    EvalResourceName: resource,
    EvalResourceDecision: decide(resource),
    MissingContextValues,
  }));
  const EvalDecision = strictestFirst.find((decision) => resources.map(decide).includes(decision));
  return { ...head, EvalDecision, ResourceSpecificResults: { member } };
}

/** As on AWS, they come from every statement, even one that is about another action. */
function missingKeys({ permissions }: Role, context: RequestContext): string[] {
  const used = permissions.flatMap(({ Condition }) => Object.values(Condition).flatMap((tests) => Object.keys(tests)));
  const given = Object.keys(context).map((key) => key.toLowerCase());
  return [...new Set(used)].filter((key) => !given.includes(key.toLowerCase()));
}

/** A form spells a list as `Name.member.1`, `Name.member.2` and so on. */
function members({ params }: AwsCall, list: string, field = ""): string[] {
  const found: string[] = [];
  for (let index = 1; `${list}.member.${index}${field}` in params; index++) {
    found.push(String(params[`${list}.member.${index}${field}`]));
  }
  return found;
}
