// Fixes that add a Deny. One mends a grant whichever policy gave it, and can widen nothing.
import { createHash } from "node:crypto";
import { comment, shell } from "../../harness/claims/snippets.ts";
import type { Details } from "../../harness/interfaces/identity-guide.ts";
import { policyDocument, type PolicyStatement, webIdentityTrust } from "./policy-documents.ts";
import { roleNameOf } from "./role-arns.ts";
import { providerArn } from "./trust-policy.ts";

export function deny(roleArn: string, what: string, denials: readonly Omit<PolicyStatement, "Effect">[]): string {
  const document = policyDocument(denials.map((it) => ({ Effect: "Deny", ...it })));
  // Under a name of its own, so that it replaces no earlier one.
  const name = `leoflow-fence-${createHash("sha256").update(document).digest("hex").slice(0, 8)}`;
  return `${comment(`This denies the role ${what}. Then narrow the policy that grants them, as \`iam\` writes it.`)}
${shell`aws iam put-role-policy --role-name ${roleNameOf(roleArn)} --policy-name ${name} \\
  --policy-document ${document}`}`;
}

export function denyAssuming(roleArn: string, target: string): string {
  return deny(roleArn, `the use of ${target}`, [{ Action: "sts:AssumeRole", Resource: target }]);
}

/** The role is someone else's, so the rest of its trust stays as it is when the command runs. */
export function denyToken(roleArn: string, details: Details): string {
  const role = roleNameOf(roleArn);
  const denial = {
    ...webIdentityTrust({ ...details, providerArn: providerArn(details), audience: undefined }),
    Effect: "Deny",
  };
  const query = `Role.AssumeRolePolicyDocument | merge(@, {Statement: [Statement, \`${JSON.stringify(denial)}\`][]})`;
  return `${comment(`This denies ${details.subject} the role ${role}. Then narrow that role's trust to the accounts that need it.`)}
${shell`aws iam update-assume-role-policy --role-name ${role} --policy-document "$(
  aws iam get-role --role-name ${role} --output json --query ${query})"`}`;
}
