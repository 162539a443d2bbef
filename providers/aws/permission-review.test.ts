import { expect, test } from "vitest";
import { irsaAudit } from "./audit.ts";
import { reviewPermissions, statementsOf } from "./permission-review.ts";

const role = "arn:aws:iam::111122223333:role/finance";
const secret = "arn:aws:secretsmanager:eu-north-1:111122223333:secret:";
const parameter = "arn:aws:ssm:eu-north-1:111122223333:parameter";
const prefixes = [
  { tenant: "growth", start: "growth/variables/", access: { store: "secretsmanager", region: "eu-north-1" } },
  { tenant: "ml", start: "/teams/ml/variables/", access: { store: "ssm", region: "eu-north-1" } },
];
const allow = (Action: string, Resource: string, more = {}) => ({ Effect: "Allow", Action, Resource, ...more });
const deny = (Resource: string) => ({ Effect: "Deny", Action: "*", Resource });
const read = "secretsmanager:GetSecretValue";

function review(Statement: object[], boundary?: object[], shared: typeof prefixes = [], own: typeof prefixes = []) {
  const bounds = boundary && statementsOf("boundary", { Statement: boundary });
  const roles = [role, role.replace("finance", "growth")];
  const foreign = { prefixes, roles, trusts: roles, policies: [] };
  const { grants, escalations, doubts } = reviewPermissions(
    { arn: role, statements: statementsOf("p", { Statement }), boundary: bounds },
    foreign,
    { own, shared },
  );
  return [
    ...grants.map(({ prefix }) => prefix.tenant),
    ...new Set(escalations.map(() => "escalation")),
    ...doubts.map(() => "doubt"),
  ];
}

// prettier-ignore
test.for([
  ["its own prefix", [allow(read, `${secret}finance/*`)], []],
  ["a prefix that only starts alike", [allow(read, `${secret}growth-eu/*`)], []],
  ["another region", [allow(read, `${secret.replace("north", "west")}*`)], []],
  ["a right that shows no value", [allow("secretsmanager:Describe*", "*")], []],
  ["everything", [allow("*", "*")], ["growth", "ml", "escalation", "doubt", "doubt"]],
  ["one secret", [allow(read, `${secret}growth/variables/key-??????`)], ["growth"]],
  ["a name under any prefix", [allow("SecretsManager:get*", `${secret}*/key-*`)], ["growth"]],
  ["a right to write", [allow("secretsmanager:Put*", "arn:*:secretsmanager:*:*:secret:*")], ["growth"]],
  ["all but one prefix", [{ Effect: "Allow", NotAction: ["ssm:*", "iam:*", "sts:*"], NotResource: `${secret}ml/*` }], ["growth"]],
  ["its own prefix in any region and account", [allow(read, "arn:aws:secretsmanager:*:*:secret:finance/*")], []],
  ["a Deny that spares another's secret", [allow(read, "*"), { Effect: "Deny", Action: read, NotResource: [`${secret}finance/*`, `${secret}growth/variables/db-*`] }], ["growth"]],
  ["a right over another tenant's trust", [allow("iam:Update*", role.replace("finance", "growth"))], ["escalation"]],
  ["a right over its own policies", [allow("iam:AttachRolePolicy", role)], ["escalation"]],
  ["a right to assume another account's role", [allow("sts:AssumeRole", role.replace("1111", "9999"))], ["doubt"]],
  ["a path above", [allow("ssm:GetParametersByPath", `${parameter}/teams`)], ["ml"]],
  ["a wide grant and a Deny", [allow(read, "*"), deny(`${secret}growth/*`)], []],
  ["a wide grant and a Deny of one secret", [allow(read, "*"), deny(`${secret}growth/variables/key-*`)], ["growth"]],
  ["a grant by tags", [allow(read, "*", { Condition: { StringEquals: { "aws:ResourceTag/team": "finance" } } })], ["doubt"]],
  ["a policy variable", [allow(read, `${secret}\${aws:PrincipalTag/team}/*`)], ["doubt"]],
] as [string, object[], string[]][])("a policy with %s", ([, statements, exposed]) => {
  expect(review(statements)).toEqual(exposed);
});

test("a boundary limits what the policies allow", () => {
  expect(review([allow("*", "*")], [allow("ssm:*", "*")])).toEqual(["ml"]);
});

const [growth, ml] = prefixes;
const lent = { ...growth, tenant: "lender", start: "lender/variables/" };

test("a shared prefix may be read, and not written", () => {
  expect(review([allow(read, `${secret}lender/*`)], undefined, [lent])).toEqual([]);
  expect(review([allow("secretsmanager:*", `${secret}lender/*`)], undefined, [lent])).toEqual(["lender"]);
});

const nested = { ...growth, tenant: "finance", start: "growth/variables/eu/" };

// prettier-ignore
test.for([
  ["a prefix that holds its own", allow(read, `${secret}growth/*`), growth, nested, []],
  ["a path above", allow("ssm:GetParameter*", `${parameter}/*`), ml, { ...ml, tenant: "finance", start: "/teams/finance/" }, []],
  ["a right to write what is shared", allow("secretsmanager:*", `${secret}lender/*`), lent, nested, [lent]],
] as const)("the printed Deny mends %s, and leaves what the role is to read", ([, grant, exposed, own, shared]) => {
  const fix = irsaAudit.narrowGrant({ details: { principal: role, access: own.access }, own: [own], shared }, [exposed]);
  const { Statement } = JSON.parse(/--policy-document '(.*)'/s.exec(fix)![1]);
  const readable = (prefix: object) =>
    reviewPermissions({ arn: role, statements: statementsOf("p", { Statement: [grant, ...Statement] }) }, { prefixes: [prefix], roles: [], trusts: [], policies: [] }, { own: [], shared: [] }).grants;

  expect(review([grant], undefined, shared)).toEqual([exposed.tenant]);
  expect(readable(shared[0] ?? own)).not.toEqual([]);
  expect(review([grant, ...Statement], undefined, shared, [own])).toEqual([]);
});

test("under nested prefixes, a name goes by the innermost that the role is entitled to", () => {
  const [reads, writes] = [read, "secretsmanager:*"].map((action) => [allow(action, `${secret}${nested.start}*`)]);
  expect(review(writes, undefined, [], [nested])).toEqual([]);
  expect(review(reads, undefined, [nested])).toEqual([]);
  expect(review(writes, undefined, [nested])).toEqual([nested.tenant]);
  expect(review([allow(read, `${secret}growth/variables/e*`)], undefined, [], [nested])).toEqual(["growth"]);
});
