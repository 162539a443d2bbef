// STS never says which string of a trust policy is off, nor whom else it would admit. Given the policy, this does.
import { z } from "zod";
import type { Details, TrustReviewer } from "../../harness/interfaces/identity-guide.ts";
import { subjectOf } from "../../harness/interfaces/names.ts";
import { partsOf } from "./guide.ts";
import { providerName } from "./policy-documents.ts";
import { withoutPath } from "./role-arns.ts";
import {
  accountOf,
  claimsOf,
  type Condition,
  conditionsOf,
  exampleOf,
  parseTrust,
  providerArn,
  type Statement,
  statementsFor,
  type Trust,
  unmet,
  valuesOf,
} from "./trust-policy.ts";

const getRoleOutput = z.object({ Role: z.object({ AssumeRolePolicyDocument: z.unknown() }) });

/** A subject whose first name, such as a repository's owner or a namespace, is left open. */
const anyOwner = /^(system:serviceaccount:|\w+:)?\*/;

/** Takes the policy itself, or the output of `aws iam get-role`. */
export const irsaTrustReviewer: TrustReviewer = (input) => {
  const document = getRoleOutput.safeParse(input).data?.Role.AssumeRolePolicyDocument ?? input;
  const trust = parseTrust(document);
  const statements = statementsFor(trust, "Allow", "sts:AssumeRoleWithWebIdentity");
  return (details) => ({
    mismatch: mismatchOf(statements, details),
    others: othersTrusted(trust, details, []),
  });
};

/** Whom any statement admits, beyond `details.trusted`. `roles` are the other tenants'. */
export function othersTrusted(trust: Trust, details: Details, roles: readonly string[]): string[] {
  const federated = statementsFor(trust, "Allow", "sts:AssumeRoleWithWebIdentity");
  const ours = ofCluster(federated, details);
  const subjects = details.trusted.map(subjectOf);
  const { namespace, name } = details.serviceAccount;
  const audiences = ["sts.amazonaws.com", ...valuesOf(ours, ":aud")];
  // Of Denies, only one of all but some named subjects is counted. Any other leaves the Allow as wide as it reads.
  const shortlists = ofCluster(statementsFor(trust, "Deny", "sts:AssumeRoleWithWebIdentity"), details)
    .map(conditionsOf)
    .flatMap(([only, ...more]) =>
      only?.operator === "StringNotEquals" && only.key.endsWith(":sub") && more.length === 0 ? [only.values] : [],
    );
  const accounts = [
    `system:serviceaccount:other:${name}`,
    `system:serviceaccount:${namespace}:other`,
    ...valuesOf(ours, ":sub"),
    ...shortlists.flat(),
  ].filter(
    (subject) =>
      !subjects.includes(subject) &&
      shortlists.every((names) => names.includes(subject)) &&
      audiences.some((audience) => ours.some((it) => !unmet(it, claimsOf({ ...details, subject, audience })))),
  );
  // Another cluster's ServiceAccount may be meant. Everyone whom a provider knows is not.
  const providers = federated
    .filter(
      (it) =>
        !ours.includes(it) &&
        !conditionsOf(it).some(
          ({ key, values }) => key.endsWith(":sub") && !values.some((value) => anyOwner.test(value)),
        ),
    )
    .flatMap(({ Principal }) => Principal.Federated.map((provider) => `anyone with a token from ${provider}`));

  const { partition, account } = partsOf(details.principal);
  const strangerIn = (id: string): string => `arn:${partition}:iam::${id}:role/other`;
  const strangers = [account, "000000000000"].map(strangerIn);
  const callers = statementsFor(trust, "Allow", "sts:AssumeRole").flatMap((statement) => {
    // One named role is the operator's choice. A pattern takes in whoever picks such a name.
    const patterns = conditionsOf(statement).flatMap(({ key, values }) =>
      /:PrincipalArn$/i.test(key)
        ? values.filter((value) => /[*?]/.test(value.split(":").slice(4).join())).map(exampleOf)
        : [],
    );
    const accountRoles = statement.Principal.AWS.flatMap((it) => accountOf(it) ?? []).map(strangerIn);
    return [...roles, ...strangers, ...accountRoles, ...patterns].filter(
      (role) =>
        statement.Principal.AWS.some(
          (it) => it === "*" || accountOf(it) === role.split(":")[4] || withoutPath(it) === withoutPath(role),
        ) && !unmet(statement, { "aws:principalarn": role }),
    );
  });
  return [...new Set([...accounts, ...providers, ...callers])];
}

function ofCluster(statements: readonly Statement[], details: Details): Statement[] {
  return statements.filter(({ Principal }) =>
    Principal.Federated.some((it) => ["*", providerArn(details)].includes(it)),
  );
}

function mismatchOf(statements: readonly Statement[], details: Details): string | undefined {
  const ours = ofCluster(statements, details);
  if (ours.length === 0) {
    const providers = statements.flatMap(({ Principal }) => Principal.Federated).join(", ") || "no OIDC provider";
    return `the policy trusts ${providers}, and the token is from ${providerArn(details)}`;
  }
  const failed = ours.flatMap((statement) => unmet(statement, claimsOf(details)) ?? []);
  return failed.length < ours.length ? undefined : failed.map((condition) => explain(condition, details)).join("; ");
}

function explain({ operator, key, values }: Condition, details: Details): string {
  const presented = claimsOf(details)[key.toLowerCase()];
  if (presented === undefined)
    return `the policy tests ${key}, and the token's issuer is ${providerName(details.issuer)}`;
  const plainStar = !operator.includes("Like") && values.some((value) => value.includes("*"));
  const hint = plainStar
    ? ` (under ${operator} a * is a plain character: name the subject, or else use StringLike)`
    : "";
  return `the policy's ${key.slice(-3)} is ${values.join(" or ")}, and the token's is ${presented}${hint}`;
}
