import { comment, shell } from "../../harness/claims/snippets.ts";
import type { Entitlement, IdentityAudit, Prefix } from "../../harness/interfaces/identity-audit.ts";
import { subjectOf } from "../../harness/interfaces/names.ts";
import { deny } from "./denials.ts";
import { escalations, pathsAbove, writeActions } from "./permission-review.ts";
import { podIdentityTrust, policyDocument, type PolicyStatement, webIdentityTrust } from "./policy-documents.ts";
import { prefixArn, roleNameOf, withoutPath } from "./role-arns.ts";
import { providerArn } from "./trust-policy.ts";

const common = {
  principalKey: "roleArn",
  asReported: withoutPath,
  narrowGrant,
  stopEscalation: ({ principal }) =>
    deny(principal, "changes to roles and their policies", [{ Action: escalations, Resource: "*" }]),
  unasked: { identity: "eks-pod-identity" },
  async openIam({ access }) {
    const [{ openAccount }, { iamReader }] = await Promise.all([import("./iam-account.ts"), import("./read-iam.ts")]);
    return iamReader(openAccount(access["region"] || "us-east-1"));
  },
} satisfies Partial<IdentityAudit>;

export const irsaAudit: IdentityAudit = {
  ...common,
  waysIn: (roleArn): Record<string, string>[] => [{ roleArn }, { roleArn, chained: "yes" }],
  narrowTrust: (details) =>
    replaceTrust(
      details.principal,
      details.trusted.map((account) =>
        webIdentityTrust({ ...details, providerArn: providerArn(details), subject: subjectOf(account) }),
      ),
    ),
};

export const podIdentityAudit: IdentityAudit = {
  ...common,
  // An association chooses a pod's role, and the pod cannot.
  waysIn: (roleArn) => [{ roleArn, chained: "yes" }],
  rebind: ({ principal, serviceAccount: { namespace, name } }) =>
    shell`aws eks update-pod-identity-association --cluster-name "$CLUSTER" --role-arn ${principal} --association-id "$(
  aws eks list-pod-identity-associations --cluster-name "$CLUSTER" --namespace ${namespace} --service-account ${name} \\
    --query 'associations[0].associationId' --output text)"`,
  narrowTrust: (details) =>
    replaceTrust(
      details.principal,
      details.trusted.map(({ namespace, name }) =>
        podIdentityTrust({ "kubernetes-namespace": namespace, "kubernetes-service-account": name }),
      ),
    ),
};

function replaceTrust(roleArn: string, statements: readonly PolicyStatement[]): string {
  return `${comment("This replaces the whole trust policy. Add any other statement that you mean to keep.")}
${shell`aws iam update-assume-role-policy --role-name ${roleNameOf(roleArn)} \\
  --policy-document ${policyDocument(statements)}`}`;
}

function narrowGrant(
  { details: { principal, access }, own, shared }: Entitlement,
  exposed?: readonly Prefix[],
): string {
  const arns = (prefixes: readonly Prefix[]): string[] => [
    ...new Set(prefixes.map((prefix) => `${prefixArn(principal, prefix)}*`)),
  ];
  const service = access["store"] ?? "secretsmanager";
  const kept = arns([...own, ...shared]);
  const closed = exposed && arns(exposed).filter((arn) => !kept.includes(arn));
  // A role's inline policies have room for 10,240 characters, and a prefix may hold one that the role is to keep.
  const paths = service === "ssm" ? [...new Set(closed?.flatMap(pathsAbove))] : [];
  const byName =
    closed &&
    [...closed, ...paths].join().length <= 3000 &&
    !closed.some((arn) => kept.some((it) => it.startsWith(arn.slice(0, -1))));
  const Action = service === "ssm" ? "ssm:*Parameter*" : "secretsmanager:*";
  const denials = [
    byName ? { Action, Resource: closed } : { Action, NotResource: kept },
    { Action: "ssm:GetParametersByPath", Resource: byName ? paths : [] },
    { Action: writeActions(service), Resource: arns(shared.filter((it) => !exposed || exposed.includes(it))) },
  ];
  const what = byName
    ? `what it has under these prefixes${paths.length > 0 ? ", and the reading of whole paths above them" : ""}`
    : "every secret outside its prefixes, those of references too";
  return deny(
    principal,
    what,
    denials.filter((it) => !("Resource" in it) || it.Resource?.length),
  );
}
