// A role's trust policy, and whether it lets a given caller in.
import { z } from "zod";
import type { Details } from "../../harness/interfaces/identity-guide.ts";
import type { ServiceAccountRef } from "../../harness/interfaces/names.ts";
import { parseOrExplain } from "../../support/read-yaml-file.ts";
import { partsOf } from "./guide.ts";
import { oneOrMore, podIdentityService, providerName, strings } from "./policy-documents.ts";
import { withoutPath } from "./role-arns.ts";
import { matches } from "./wildcards.ts";

const statementSchema = z.object({
  Effect: z.string(),
  Action: strings.default(["*"]),
  // With NotPrincipal there is none, and nearly anyone is meant.
  Principal: z
    .union([
      z.string().transform((anyone) => ({ Federated: [anyone], AWS: [anyone], Service: [] as string[] })),
      z.object({ Federated: strings.default([]), AWS: strings.default([]), Service: strings.default([]) }),
    ])
    .prefault("*"),
  NotAction: z.unknown().optional(),
  NotPrincipal: z.unknown().optional(),
  Condition: z.record(z.string(), z.record(z.string(), strings)).default({}),
});
export type Statement = z.infer<typeof statementSchema>;
export type Trust = readonly Statement[];

const documentSchema = z.object({ Statement: oneOrMore(statementSchema) });

export interface Condition {
  readonly operator: string;
  readonly key: string;
  readonly values: readonly string[];
}

type Claims = Partial<Record<string, string>>;

export function parseTrust(document: unknown): Trust {
  return parseOrExplain(documentSchema, document, (key) => `the trust policy's ${key}`).Statement;
}

export function providerArn(details: Details): string {
  const { partition, account } = partsOf(details.principal);
  return `arn:${partition}:iam::${account}:oidc-provider/${providerName(details.issuer)}`;
}

export function admitsToken(trust: Trust, details: Details): boolean {
  const names = ["*", providerArn(details)];
  return admits(trust, "sts:AssumeRoleWithWebIdentity", claimsOf(details), ({ Federated }) =>
    Federated.some((it) => names.includes(it)),
  );
}

export type Admitted = "as a session" | "as a role" | "as one of its account";

/** The best that the trust gives the role. `*` takes in its sessions. */
export function admitsRole(trust: Trust, roleArn: string): Admitted | undefined {
  const isRole = (it: string): boolean => it === "*" || withoutPath(it) === withoutPath(roleArn);
  const as = (test: typeof isRole): boolean =>
    admits(trust, "sts:AssumeRole", { "aws:principalarn": roleArn }, ({ AWS }) => AWS.some(test));
  if (!as((it) => isRole(it) || accountOf(it) === partsOf(roleArn).account)) return undefined;
  if (!as(isRole)) return "as one of its account";
  return as((it) => isRole(it) && !it.includes(":role/")) ? "as a session" : "as a role";
}

/** Whether EKS Pod Identity may give the role to this ServiceAccount, once the two are associated. */
export function admitsAssociated(trust: Trust, { namespace, name }: ServiceAccountRef): boolean {
  const tags = { "aws:requesttag/kubernetes-namespace": namespace, "aws:requesttag/kubernetes-service-account": name };
  return admits(trust, "sts:AssumeRole", tags, ({ Service }) => Service.includes(podIdentityService));
}

/** An Allow counts if it may apply, and a Deny only if it surely does. */
function admits(trust: Trust, action: string, claims: Claims, names: (it: Statement["Principal"]) => boolean): boolean {
  const applying = (effect: string): Statement[] =>
    statementsFor(trust, effect, action).filter((it) => names(it.Principal) && !unmet(it, claims));
  const isSure = (it: Statement): boolean =>
    !(it.NotAction ?? it.NotPrincipal) &&
    conditionsOf(it).every(({ operator, key }) => operator !== "Null" && key.toLowerCase() in claims);
  return applying("Allow").length > 0 && !applying("Deny").some(isSure);
}

export function statementsFor(trust: Trust, effect: string, action: string): Statement[] {
  return trust.filter(
    ({ Effect, Action }) => Effect === effect && Action.some((it) => matches(it.toLowerCase(), action.toLowerCase())),
  );
}

/** An example of each value that the statements test such a key against. */
export function valuesOf(statements: readonly Statement[], ending: string): string[] {
  const patterns = statements
    .flatMap(conditionsOf)
    .flatMap(({ key, values }) => (key.toLowerCase().endsWith(ending.toLowerCase()) ? values : []));
  return patterns.map(exampleOf);
}

export function exampleOf(pattern: string): string {
  return pattern.replaceAll("*", "other").replaceAll("?", "x");
}

/** Where a principal names a whole account, whose own policies then decide who gets in. */
export function accountOf(principal: string): string | undefined {
  return /^(?:arn:[\w-]+:iam::)?(\d{12})(?::root)?$/.exec(principal)?.[1];
}

/** By condition keys in lower case, since IAM ignores theirs. */
export function claimsOf(details: Details): Claims {
  const provider = providerName(details.issuer).toLowerCase();
  return { [`${provider}:sub`]: details.subject, [`${provider}:aud`]: details.audience };
}

export function conditionsOf({ Condition }: Statement): Condition[] {
  return Object.entries(Condition).flatMap(([operator, keys]) =>
    Object.entries(keys).map(([key, values]) => ({ operator, key, values })),
  );
}

/** A condition on anything but who the caller is, is taken to hold, so no width is overlooked. */
export function unmet(statement: Statement, claims: Claims): Condition | undefined {
  return conditionsOf(statement).find(({ operator, key, values }) => {
    const presented = claims[key.toLowerCase()];
    if ((presented === undefined && !/:(sub|aud|PrincipalArn)$/i.test(key)) || operator === "Null") return false;
    if (presented === undefined) return !/IfExists|ForAllValues|Not/.test(operator);
    const isMatch = (value: string): boolean =>
      /Like|Arn/.test(operator) ? matches(value, presented) : value === presented;
    return values.some(isMatch) === operator.includes("Not");
  });
}
