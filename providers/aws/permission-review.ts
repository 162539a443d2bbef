import { z } from "zod";
import type { Foreign, IamReview, Prefix } from "../../harness/interfaces/identity-audit.ts";
import { oneOrMore, strings } from "./policy-documents.ts";
import { prefixArn } from "./role-arns.ts";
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
  secretsmanager: "PutSecretValue UpdateSecret UpdateSecretVersionStage CreateSecret DeleteSecret PutResourcePolicy",
  ssm: "PutParameter DeleteParameter DeleteParameters",
};

/** With any of these over a tenant's role, its own too, a role can give itself the rest. */
export const escalations = ["iam:UpdateAssumeRolePolicy", "iam:PutRolePolicy", "iam:AttachRolePolicy"];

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

/** A role that the target's trust names needs no Allow of its own. */
export function mayAssume({ statements, boundary }: Permissions, resource: string, isNamed: boolean): boolean {
  const byTrust = isNamed ? statementsOf("", { Statement: { Effect: "Allow", Action: "*", Resource: "*" } }) : [];
  // A boundary does not bind a trust that names the role's session, or everyone.
  const bounds = isNamed && boundary ? [...boundary, ...byTrust] : boundary;
  return (
    judge({ statements: [...statements, ...byTrust], boundary: bounds })({ action: "sts:AssumeRole", resource })
      .length > 0
  );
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
  { prefixes, principals }: Pick<Foreign, "prefixes" | "principals">,
  shared: readonly Prefix[],
): Pick<IamReview, "grants" | "escalations" | "doubts"> {
  const { arn: roleArn, statements, boundary = [] } = role;
  const all = [...statements, ...boundary];
  const allowed = judge(role);
  const onSecrets = [...prefixes, ...shared].map((prefix) => ({
    prefix,
    found: requestsUnder(prefixArn(roleArn, prefix), prefix, shared.includes(prefix), all).flatMap(allowed),
  }));
  const onRoles = [roleArn, ...principals]
    .flatMap((resource) => escalations.map((action) => ({ action, resource })))
    .flatMap(allowed);
  const ownRoles = roleArn.replace(/:role\/.*/, ":role/");
  const onward = statements
    .flatMap(({ Resource = ["*"] }) => Resource.map((it) => it.replaceAll(/[*?]/g, "x")))
    .filter((resource) => !resource.startsWith(ownRoles))
    .flatMap((resource) => allowed({ action: "sts:AssumeRole", resource }));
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
          (it) => `whether conditions keep the policy ${it.policy} from the secrets and roles of other tenants`,
        ),
        ...onward.map(
          (it) =>
            `what ${roleArn} can read through the roles of other accounts that the policy ${it.policy} lets it assume`,
        ),
      ]),
    ],
  };
}

function requestsUnder(start: string, prefix: Prefix, mayRead: boolean, statements: readonly Statement[]): Request[] {
  const service = prefix.access["store"] ?? "";
  const names = [...new Set(statements.flatMap((it) => examplesOf(it, start)))];
  // A path's reader gets all that lies beneath it, whatever else is denied.
  const paths = [...start.matchAll(/\//g)].flatMap(({ index }) => [index, index + 1].map((end) => start.slice(0, end)));
  return [...(mayRead ? [] : actionsIn(reads, service)), ...writeActions(service)].flatMap((action) =>
    [...names, ...(action === "ssm:GetParametersByPath" ? paths : [])].map((resource) => ({ action, resource })),
  );
}

/** A `*` for the region could match any text, but no name has a colon. */
function examplesOf({ Resource = [], NotResource = [] }: Statement, start: string): string[] {
  const examples = [...Resource, ...NotResource].flatMap((pattern) => examplesUnder(widened(pattern), start));
  return [`${start}x`, ...examples.filter((name) => name !== start && !name.includes(":", start.length))];
}

function covers({ Action, NotAction, Resource, NotResource }: Statement, { action, resource }: Request): boolean {
  const isAction = (pattern: string): boolean => matches(pattern.toLowerCase(), action.toLowerCase());
  const isResource = (pattern: string): boolean => matches(widened(pattern), resource);
  return (
    (Action?.some(isAction) ?? !NotAction?.some(isAction)) &&
    (Resource?.some(isResource) ?? !NotResource?.some(isResource))
  );
}

/** A policy variable may stand for anything. */
function widened(pattern: string): string {
  return pattern.replaceAll(/\$\{.*?\}/g, "*");
}

function isPlain({ Condition, Resource, NotResource }: Statement): boolean {
  return Object.keys(Condition).length === 0 && !String(Resource ?? NotResource).includes("${");
}
