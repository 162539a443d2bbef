// What a run gives its own roles is what a diagnosis tells an operator to give theirs.
import { z } from "zod";

export type PolicyStatement = Readonly<Record<string, unknown>>;

type OneOrMore = string | readonly string[];

export interface WebIdentity {
  readonly providerArn: string;
  readonly issuer: string;
  readonly subject: OneOrMore;
  readonly audience: string | undefined;
}

export const podIdentityService = "pods.eks.amazonaws.com";

export function policyOf(statements: readonly PolicyStatement[]): object {
  return { Version: "2012-10-17", Statement: statements };
}

export function policyDocument(statements: readonly PolicyStatement[]): string {
  return JSON.stringify(policyOf(statements));
}

export function webIdentityTrust({ providerArn, issuer, subject, audience }: WebIdentity): PolicyStatement {
  const provider = providerName(issuer);
  return {
    Effect: "Allow",
    Principal: { Federated: providerArn },
    Action: "sts:AssumeRoleWithWebIdentity",
    Condition: { StringEquals: { [`${provider}:sub`]: subject, [`${provider}:aud`]: audience } },
  };
}

/** `sessionTags` are among those that EKS gives a pod's session, such as `kubernetes-namespace`. */
export function podIdentityTrust(sessionTags: Readonly<Record<string, OneOrMore>>): PolicyStatement {
  const conditions = Object.entries(sessionTags).map(([tag, value]) => [`aws:RequestTag/${tag}`, value]);
  return {
    Effect: "Allow",
    Principal: { Service: podIdentityService },
    Action: ["sts:AssumeRole", "sts:TagSession"],
    Condition: { StringEquals: Object.fromEntries(conditions) },
  };
}

/** What IAM calls the OIDC provider of an issuer, in its ARN and in condition keys. */
export function providerName(issuer: string): string {
  return issuer.replace(/^https:\/\//, "");
}

/** A policy may give one item in place of a list. */
export function oneOrMore<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value) => [value].flat(), z.array(item));
}

export const strings = oneOrMore(z.coerce.string());
