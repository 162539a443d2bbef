import { expect, test } from "vitest";
import { othersTrusted } from "./irsa-trust.ts";
import { parseTrust } from "./trust-policy.ts";

const issuer = "oidc.example/id/A";
const [role, otherRole] = ["etl", "ml"].map((name) => `arn:aws:iam::111122223333:role/${name}`) as [string, string];
const serviceAccount = { namespace: "etl", name: "task" };
const subject = "system:serviceaccount:etl:task";
const details = {
  serviceAccount,
  trusted: [serviceAccount],
  subject,
  principal: role,
  issuer: `https://${issuer}`,
  audience: "sts.amazonaws.com",
  access: {},
  secretIds: [],
};

const federated = (Condition: object, provider = issuer) => ({
  Effect: "Allow",
  Principal: { Federated: `arn:aws:iam::111122223333:oidc-provider/${provider}` },
  Action: "sts:AssumeRoleWithWebIdentity",
  Condition,
});
const like = (...patterns: string[]) => federated({ StringLike: { [`${issuer}:sub`]: patterns } });
const callers = (AWS: string, Condition = {}) => ({
  Effect: "Allow",
  Principal: { AWS },
  Action: "sts:AssumeRole",
  Condition,
});
const beside = (statement: object) =>
  othersTrusted(parseTrust({ Statement: [like(subject), statement] }), details, [otherRole]);

// prettier-ignore
test.for([
  ["a second namespace, by name", like("system:serviceaccount:sandbox:default"), "sandbox:default"],
  ["the whole namespace", like("system:serviceaccount:etl:*"), "etl:other"],
  ["names that start alike", like("system:serviceaccount:etl:task-*"), "etl:task-other"],
  ["every namespace", like("system:serviceaccount:*:task"), "other:task"],
  ["no subject", federated({ StringEquals: { [`${issuer}:aud`]: "sts.amazonaws.com" } }), "other:task"],
  ["another audience and no subject", federated({ StringEquals: { [`${issuer}:aud`]: "other" } }), "other:task"],
  ["all but one subject", federated({ StringNotEquals: { [`${issuer}:sub`]: "system:serviceaccount:a:b" } }), "other:task"],
  ["anyone", { Effect: "Allow", Principal: "*" }, otherRole],
  ["any AWS principal", callers("*"), otherRole],
  ["any principal of the organisation", callers("*", { StringEquals: { "aws:PrincipalOrgID": "o-1" } }), otherRole],
  ["roles whose names start alike", callers("*", { ArnLike: { "aws:PrincipalArn": "arn:aws:iam::111122223333:role/m*" } }), otherRole],
  ["names that start as its own", callers("*", { ArnLike: { "aws:PrincipalArn": `${role}*` } }), "role/etlother"],
  ["its own name in any account", callers("*", { ArnLike: { "aws:PrincipalArn": "arn:aws:iam::*:role/etl" } }), ":role/etl"],
  ["its whole account", callers("arn:aws:iam::111122223333:root"), otherRole],
  ["another whole account", callers("444455556666"), "444455556666:role/other"],
  ["another tenant's role", callers(otherRole), otherRole],
  ["a session of another tenant's role", callers("arn:aws:sts::111122223333:assumed-role/ml/nightly"), otherRole],
  ["every repository", federated({ StringLike: { "ci.example:sub": "repo:*" } }, "ci.example"), "anyone with a token from"],
  ["every account of another cluster", federated({ StringLike: { "b.example:sub": "system:serviceaccount:*:*" } }, "b.example"), "anyone with"],
  ["everyone whom another provider knows", federated({}, "ci.example"), "anyone with a token from"],
] as const)("a statement for %s lets others in", ([, statement, who]) => {
  expect(beside(statement).join()).toContain(who);
});

// prettier-ignore
test.for([
  ["the role itself", callers("*", { ArnEquals: { "aws:PrincipalArn": role } })],
  ["the role itself, by a pattern", callers("*", { ArnLike: { "aws:PrincipalArn": role } })],
  ["the role itself, through its account", callers("arn:aws:iam::111122223333:root", { ArnLike: { "aws:PrincipalArn": role } })],
  ["an administrator's role", callers("arn:aws:iam::111122223333:role/admin")],
  ["the same account in another cluster", federated({ StringEquals: { "other.example:sub": subject } }, "other.example")],
  ["Pod Identity", { Effect: "Allow", Principal: { Service: "pods.eks.amazonaws.com" }, Action: "sts:AssumeRole" }],
  ["a Deny", { ...callers("*"), Effect: "Deny" }],
] as const)("a statement for %s does not", ([, statement]) => {
  expect(beside(statement)).toEqual([]);
});

test("a Deny of all but some subjects narrows a wide Allow to those", () => {
  const allBut = (...names: string[]) => ({
    ...federated({ StringNotEquals: { [`${issuer}:sub`]: names } }),
    Effect: "Deny",
  });
  const others = (deny: object) =>
    othersTrusted(parseTrust({ Statement: [like("system:serviceaccount:etl:*"), deny] }), details, []);
  expect(others(allBut(subject))).toEqual([]);
  expect(others(allBut(subject, `${subject}-2`))).toEqual([`${subject}-2`]);
});
