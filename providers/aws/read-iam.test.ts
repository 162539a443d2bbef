import { expect, test } from "vitest";
import { statementsOf } from "./permission-review.ts";
import { iamReader } from "./read-iam.ts";
import { parseTrust } from "./trust-policy.ts";

const issuer = "oidc.example/id/A";
const arn = (name: string) => `arn:aws:iam::111122223333:${name === "root" ? name : `role/${name}`}`;
const subject = (name: string, namespace = "tasks") => `system:serviceaccount:${namespace}:${name}`;
const access = { store: "secretsmanager", region: "eu-north-1" };

const tokens = (...patterns: string[]) => ({
  Effect: "Allow",
  Principal: { Federated: `arn:aws:iam::111122223333:oidc-provider/${issuer}` },
  Action: "sts:AssumeRoleWithWebIdentity",
  Condition: { StringLike: { [`${issuer}:sub`]: patterns } },
});
const roles = (name: string, more = {}) => ({
  Effect: "Allow",
  Principal: { AWS: name === "*" ? name : arn(name) },
  Action: "sts:AssumeRole",
  ...more,
});
const pods = (tags = {}) => ({
  Effect: "Allow",
  Principal: { Service: "pods.eks.amazonaws.com" },
  Action: ["sts:AssumeRole", "sts:TagSession"],
  Condition: { StringEquals: tags },
});
const allow = (Action: string, Resource = "*") => ({ Effect: "Allow", Action, Resource });
const denied = (statement: object) => ({ ...statement, Effect: "Deny" });
const readsAll = [allow("secretsmanager:GetSecretValue")];
const assumes = (name: string) => allow("sts:AssumeRole", arn(name));

type Roles = Record<string, { trust?: object[]; may?: object[]; boundary?: object[] }>;

/** Reviews the role of `ml`, in an account that also has that of `risk`. */
async function review(given: Roles, associations: string[][] = [], overrides = {}) {
  const all = Object.entries({ ml: {}, risk: {}, ...given } as Roles).map(
    ([name, { trust = [], may = [], boundary }]) => ({
      arn: arn(name),
      trust: parseTrust({ Statement: [...(["ml", "risk"].includes(name) ? [tokens(subject(name))] : []), ...trust] }),
      statements: statementsOf("p", { Statement: may }),
      boundary: boundary && statementsOf("b", { Statement: boundary }),
      policies: [`policy/${name}`],
    }),
  );
  const serviceAccount = { namespace: "tasks", name: "ml" };
  const details = { serviceAccount, trusted: [serviceAccount], subject: subject("ml"), principal: arn("ml") };
  const found = await iamReader({
    role: async (wanted) => all.find((it) => it.arn === wanted),
    roles: async () => all,
    associations: async () =>
      associations.map(([namespace, name, role]) => ({ account: { namespace, name }, roleArn: arn(role) })),
    ...overrides,
  })(
    {
      details: { ...details, issuer: `https://${issuer}`, audience: "sts.amazonaws.com", access },
      own: [],
      shared: [],
    },
    {
      prefixes: [{ tenant: "risk", start: "risk/", access }],
      principals: [arn("risk")],
      callers: [{ subject: subject("risk"), principal: arn("risk") }],
    },
  );
  const short = (text: string) => text.replaceAll(arn(""), "").replaceAll("system:serviceaccount:", "");
  return {
    out: found.detours.map(({ what }) => short(what).replace(/, which has.*/, "")),
    escalates: found.escalations.length > 0,
    in: found.trusts.map(short),
    doubts: found.doubts.map(short),
  };
}

// prettier-ignore
test.for<[string, Roles, string[]]>([
  ["a role that names it", { hop: { trust: [roles("ml")], may: readsAll } }, ["ml can become hop"]],
  ["a role with a path that trusts anyone", { "ops/hop": { trust: [roles("*")], may: readsAll } }, ["ml can become ops/hop"]],
  ["a role that trusts the account, with a grant", { ml: { may: [assumes("h*")] }, hop: { trust: [roles("root")], may: readsAll } }, ["ml can become hop"]],
  ["a role that trusts the account, with no grant", { hop: { trust: [roles("root")], may: readsAll } }, []],
  ["a grant of a role that does not trust it", { ml: { may: [assumes("hop")] }, hop: { trust: [roles("risk")], may: readsAll } }, []],
  ["a role that trusts anyone of another name", { hop: { trust: [roles("*", { Condition: { ArnLike: { "aws:PrincipalArn": arn("ci-*") } } })], may: readsAll } }, []],
  ["a role that it is denied", { ml: { may: [denied(assumes("hop"))] }, hop: { trust: [roles("ml")], may: readsAll } }, []],
  ["a role that denies it", { hop: { trust: [roles("*"), denied(roles("ml"))], may: readsAll } }, []],
  ["a role that denies it only at times", { hop: { trust: [roles("*"), denied(roles("ml", { Condition: { Bool: { "aws:SecureTransport": false } } }))], may: readsAll } }, ["ml can become hop"]],
  ["a role that denies all but it", { hop: { trust: [roles("*"), denied(roles("ml", { Principal: undefined, NotPrincipal: { AWS: arn("ml") } }))], may: readsAll } }, ["ml can become hop"]],
  ["a role that names it, beyond its boundary", { ml: { boundary: readsAll }, hop: { trust: [roles("ml")], may: readsAll } }, []],
  ["a role that trusts anyone, beyond its boundary", { ml: { boundary: readsAll }, hop: { trust: [roles("*")], may: readsAll } }, ["ml can become hop"]],
  ["a role with no right to secrets", { hop: { trust: [roles("ml")], may: [allow("s3:*")] } }, []],
  ["a role that may rewrite roles", { hop: { trust: [roles("ml")], may: [allow("iam:PutRolePolicy", arn("ml"))] } }, ["ml can become hop"]],
  ["two roles in a circle", { a: { trust: [roles("ml"), roles("b")] }, b: { trust: [roles("a")], may: readsAll } }, ["ml can become a, and then b"]],
  ["a role that takes any token of the cluster", { hop: { trust: [tokens("system:serviceaccount:*")], may: readsAll } }, ["tasks:ml can become hop"]],
  ["a role that takes another namespace's tokens", { hop: { trust: [tokens(subject("*", "ci"))], may: readsAll } }, []],
  ["a role that denies its token", { hop: { trust: [tokens("*"), denied(tokens(subject("ml")))], may: readsAll } }, []],
])("the way out through %s", async ([, given, out]) => {
  expect((await review(given)).out).toEqual(out);
});

// prettier-ignore
test.for<[string, Roles, string[]]>([
  ["another tenant's role", { hop: { trust: [roles("risk")] } }, ["tasks:risk by way of hop"]],
  ["a second role", { hop: { trust: [roles("a")] }, a: { trust: [tokens(subject("risk"))] } }, ["tasks:risk by way of a and hop"]],
  ["a neighbour that is no tenant", { hop: { trust: [tokens(subject("web"))] } }, ["tasks:web by way of hop"]],
  ["its own tenant", { hop: { trust: [roles("ml"), tokens(subject("ml"))] } }, []],
  ["the account, which gives no tenant a grant", { hop: { trust: [roles("root")] } }, []],
])("the way in through a role that trusts %s", async ([, given, others]) => {
  const found = await review({ ...given, ml: { trust: [roles("hop")] } });
  expect([found.in, found.doubts]).toEqual([others, ["who else can become hop, which ml trusts"]]);
});

// prettier-ignore
test.for([
  ["no account", {}, ["tasks:default", "ci:ml"]],
  ["the namespace", { "aws:RequestTag/kubernetes-namespace": "tasks" }, ["tasks:default"]],
  ["a second account", { "aws:RequestTag/kubernetes-namespace": ["tasks", "ci"], "aws:RequestTag/kubernetes-service-account": "ml" }, ["ci:ml"]],
  ["its account", { "aws:RequestTag/kubernetes-namespace": "tasks", "aws:RequestTag/kubernetes-service-account": "ml" }, []],
])("a trust in Pod Identity that names %s admits those who are associated", async ([, tags, others]) => {
  const associations = [["tasks", "ml", "ml"], ["tasks", "default", "ml"], ["ci", "ml", "ml"], ["tasks", "risk", "risk"]];
  expect((await review({ ml: { trust: [pods(tags)] } }, associations)).in).toEqual(others);
});

test("what may not be listed is a doubt, and the role's own policies still count", async () => {
  const refuse = () => Promise.reject(new Error("not authorized"));
  const found = await review({ ml: { trust: [pods(), roles("risk")] } }, [], { roles: refuse, associations: refuse });
  expect(found.in).toEqual(["risk"]);
  expect(found.doubts).toEqual([
    expect.stringMatching(/by way of a role.*not authorized/),
    expect.stringMatching(/EKS associates.*not authorized/),
  ]);
});

// prettier-ignore
test.for([
  ["iam:CreatePolicyVersion", "policy/ml", true],
  ["iam:SetDefaultPolicyVersion", "policy/risk", true],
  ["iam:CreatePolicyVersion", "policy/hop", true],
  ["iam:CreatePolicyVersion", "policy/web", false],
  ["iam:Detach*", arn("ml"), true],
  ["iam:*RolePermissionsBoundary", arn("ml"), true],
  ["iam:PutRolePolicy", arn("hop"), true],
  ["iam:PutRolePolicy", arn("web"), false],
  ["iam:UpdateAssumeRolePolicy", arn("web"), true],
])("whether %s on %s is a way to more rights: %s", async ([action, resource, escalates]) => {
  const found = await review({ ml: { may: [allow(action, resource)] }, hop: { trust: [roles("ml")] }, web: {} });
  expect(found.escalates).toBe(escalates);
});

test("a neighbour gets in through a role that Pod Identity gives it", async () => {
  const associations = [
    ["tasks", "spark", "hop"],
    ["ci", "runner", "hop"],
  ];
  const found = await review({ ml: { trust: [roles("hop")] }, hop: { trust: [pods()] } }, associations);
  expect(found.in).toEqual(["tasks:spark by way of hop"]);
});
