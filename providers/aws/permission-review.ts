import { z } from "zod";
import type { Entitlement, IamReview, Prefix } from "../../harness/interfaces/identity-audit.ts";
import { oneOrMore, strings } from "./policy-documents.ts";
import { prefixArn } from "./role-arns.ts";
import type { Admitted } from "./trust-policy.ts";
import { examplesUnder, matches } from "./wildcards.ts";

const statementSchema = z.object({
  Effect: z.string(),
  Action: strings.optional(),
  NotAction: strings.optional(),
  Resource: strings.optional(),
  NotResource: strings.optional(),
  Condition: z.record(z.string(), z.unknown()).default({}),
});
type Statement = z.infer<typeof statementSchema> & { readonly policy: string };

const reads: Readonly<Record<string, string>> = {
  secretsmanager: "GetSecretValue",
  ssm: "GetParameter GetParameters GetParameterHistory GetParametersByPath",
};

/** Each changes or removes a value, or lets someone else do so. */
const writes: Readonly<Record<string, string>> = {
  secretsmanager:
    "PutSecretValue UpdateSecret UpdateSecretVersionStage RotateSecret CreateSecret DeleteSecret PutResourcePolicy",
  ssm: "PutParameter LabelParameterVersion UnlabelParameterVersion DeleteParameter DeleteParameters PutResourcePolicy",
};

/** With any of these, a role can give itself the rest. To take a Deny or a boundary away is as good as to add a grant. */
const changes = {
  trusts: "UpdateAssumeRolePolicy",
  roles:
    "PutRolePolicy DeleteRolePolicy AttachRolePolicy DetachRolePolicy PutRolePermissionsBoundary DeleteRolePermissionsBoundary",
  policies: "CreatePolicyVersion SetDefaultPolicyVersion",
};
const changesTo = (what: keyof typeof changes): string[] => changes[what].split(" ").map((verb) => `iam:${verb}`);
const changeable = Object.keys(changes) as (keyof typeof changes)[];
export const escalations = changeable.flatMap(changesTo);

/** Where these lead depends on more than IAM's policies. */
const unfollowed = ["iam:PassRole", "iam:CreateRole", "iam:CreateUser", "iam:CreateAccessKey"];

/** What a role must leave alone. */
export interface OffLimits extends Readonly<Record<keyof typeof changes, readonly string[]>> {
  readonly prefixes: readonly Prefix[];
}

export function writeActions(service: string): string[] {
  return actionsIn(writes, service);
}

function actionsIn(table: Readonly<Record<string, string>>, service: string): string[] {
  return table[service]?.split(" ").map((verb) => `${service}:${verb}`) ?? [];
}

export function statementsOf(policy: string, document: unknown): Statement[] {
  const { Statement } = z.object({ Statement: oneOrMore(statementSchema) }).parse(document);
  return Statement.map((statement) => ({ ...statement, policy }));
}

type Request = Readonly<Record<"action" | "resource", string>>;

export interface Permissions {
  readonly statements: readonly Statement[];
  /** The most that the role can be allowed. */
  readonly boundary?: readonly Statement[];
}

const byTrust = statementsOf("", { Statement: { Effect: "Allow", Action: "*", Resource: "*" } });

/** A role that the target's trust names needs no Allow of its own, and its session is not even held by its boundary. */
export function mayAssume({ statements, boundary }: Permissions, resource: string, admitted: Admitted): boolean {
  const allowed = judge({
    statements: admitted === "as one of its account" ? statements : [...statements, ...byTrust],
    boundary: boundary && admitted === "as a session" ? [...boundary, ...byTrust] : boundary,
  });
  return allowed({ action: "sts:AssumeRole", resource }).length > 0;
}

/** Whether any Allow has such an action, whatever its resource. */
export function mentionsEscalation({ statements }: Permissions): boolean {
  return statements.some((it) => it.Effect === "Allow" && escalations.some((action) => coversAction(it, action)));
}

/** Gives nothing for a request that is surely denied. */
function judge({
  statements,
  boundary,
}: Permissions): (request: Request) => { certain: boolean; policy?: string; what: string }[] {
  const all = [...statements, ...(boundary ?? [])];
  const allows = statements.filter(({ Effect }) => Effect === "Allow");
  return (request) => {
    const granting = allows.filter((statement) => covers(statement, request));
    if (granting.length === 0) return [];
    const denying = all.filter((it) => it.Effect === "Deny" && covers(it, request));
    const bounding = boundary?.filter((it) => it.Effect === "Allow" && covers(it, request));
    if (denying.some(isPlain) || bounding?.length === 0) return [];
    const certain = granting.some(isPlain) && denying.length === 0 && (bounding?.some(isPlain) ?? true);
    const policy = (granting.find(isPlain) ?? granting[0])?.policy;
    return [{ certain, policy, what: `${request.action} on ${request.resource}, by the policy ${policy}` }];
  };
}

/** What the role may do to the others' secrets and roles. */
export function reviewPermissions(
  role: Permissions & { readonly arn: string },
  offLimits: OffLimits,
  { own, shared }: Pick<Entitlement, "own" | "shared">,
): Pick<IamReview, "grants" | "escalations" | "doubts"> {
  const { arn: roleArn, statements, boundary = [] } = role;
  const all = [...statements, ...boundary];
  const allowed = judge(role);
  const startOf = (prefix: Prefix): string => prefixArn(roleArn, prefix);
  const onSecrets = [...offLimits.prefixes, ...shared].map((prefix) => {
    const start = startOf(prefix);
    // Where prefixes nest, a name goes by the innermost that the role is entitled to.
    const inner = [...own, ...shared.filter((it) => startOf(it) !== start)]
      .map(startOf)
      .filter((it) => it.startsWith(start));
    const requests = requestsUnder(start, prefix, shared.includes(prefix), all);
    return {
      prefix,
      found: requests.filter(({ resource }) => !inner.some((it) => resource.startsWith(it))).flatMap(allowed),
    };
  });
  const onRoles = changeable
    .flatMap((what) => offLimits[what].flatMap((resource) => changesTo(what).map((action) => ({ action, resource }))))
    .flatMap(allowed);
  const named = statements.flatMap(({ Resource = ["*"] }) => Resource.map((it) => it.replaceAll(/[*?]/g, "x")));
  const onward = named
    .filter((resource) => !resource.startsWith(roleArn.replace(/:role\/.*/, ":role/")))
    .flatMap((resource) => allowed({ action: "sts:AssumeRole", resource }));
  const lent = unfollowed.filter((action) => named.some((resource) => allowed({ action, resource }).length > 0));
  const unsure = [...onSecrets.flatMap(({ found }) => found), ...onRoles].filter(({ certain }) => !certain);
  return {
    grants: onSecrets.flatMap(({ prefix, found }) =>
      found
        .filter(({ certain }) => certain)
        .slice(0, 1)
        .map(({ what }) => ({ prefix, what })),
    ),
    escalations: onRoles.filter(({ certain }) => certain).map(({ what }) => what),
    doubts: [
      ...new Set([
        ...unsure.map(
          (it) =>
            `whether conditions keep the policy ${it.policy} of ${roleArn} from the secrets and roles of other tenants`,
        ),
        ...onward.map(
          (it) =>
            `what ${roleArn} can read through the roles of other accounts that the policy ${it.policy} lets it assume`,
        ),
        ...(lent.length > 0 ? [`what ${roleArn} can gain by ${lent.join(", ")}`] : []),
      ]),
    ],
  };
}

function requestsUnder(start: string, prefix: Prefix, mayRead: boolean, statements: readonly Statement[]): Request[] {
  const service = prefix.access["store"] ?? "";
  const names = [...new Set(statements.flatMap((it) => examplesOf(it, start)))];
  return [...(mayRead ? [] : actionsIn(reads, service)), ...writeActions(service)].flatMap((action) =>
    [...names, ...(action === "ssm:GetParametersByPath" ? pathsAbove(start) : [])].map((resource) => ({
      action,
      resource,
    })),
  );
}

/** A path's reader gets all that lies beneath it, whatever else is denied. */
export function pathsAbove(start: string): string[] {
  return [...start.matchAll(/\//g)].flatMap(({ index }) => [index, index + 1].map((end) => start.slice(0, end)));
}

/** A `*` for the region could match any text, but no name has a colon. */
function examplesOf({ Resource = [], NotResource = [] }: Statement, start: string): string[] {
  const examples = [...Resource, ...NotResource].flatMap((pattern) => examplesUnder(widened(pattern), start));
  return [`${start}x`, ...examples.filter((name) => name !== start && !name.includes(":", start.length))];
}

function covers(statement: Statement, { action, resource }: Request): boolean {
  const { Resource, NotResource } = statement;
  const isResource = (pattern: string): boolean => matches(widened(pattern), resource);
  return coversAction(statement, action) && (Resource?.some(isResource) ?? !NotResource?.some(isResource));
}

function coversAction({ Action, NotAction }: Statement, action: string): boolean {
  const isAction = (pattern: string): boolean => matches(pattern.toLowerCase(), action.toLowerCase());
  return Action?.some(isAction) ?? !NotAction?.some(isAction);
}

/** A policy variable may stand for anything. */
function widened(pattern: string): string {
  return pattern.replaceAll(/\$\{.*?\}/g, "*");
}

function isPlain({ Condition, Resource, NotResource }: Statement): boolean {
  return Object.keys(Condition).length === 0 && !String(Resource ?? NotResource).includes("${");
}
