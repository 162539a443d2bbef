// An operator's whole way: `iam`, OpenTofu, `helm install` and `audit`. Then one thing at a time is broken, and mended as printed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { apply, createNamespace, facts, kube } from "../../lab/test-support/pods.ts";
import { clientConfig } from "../../providers/aws/sdk.ts";
import { secretsManager } from "../../providers/aws/secrets-manager.ts";
import { operatorValues } from "../../providers/test-support/operator-values.ts";
import { tofu } from "../../providers/test-support/tofu.ts";
import { sha256 } from "../../probe/shared/fingerprint.ts";
import { applyFixes, audit, helmInstall, settle, sh, value } from "../test-support/audit.ts";
import { findings } from "../test-support/doctor.ts";

const teams = ["finance", "growth", "ml", "risk"];
const [namespace, tasks] = await Promise.all([createNamespace("ops"), createNamespace("tasks")]);
const guard = `leoflow-secrets.${namespace}.ops`;
const provider = facts.issuer.replace("https://", "");
const { secrets, cluster, tenants } = operatorValues("irsa", teams);
const values = {
  secrets,
  tenants,
  identity: { mode: "irsa" },
  taskNamespace: tasks,
  cluster: { ...cluster, oidcIssuer: facts.issuer },
};

test("what iam prints, installed as it is, passes, shows no value and leaves no pod", async () => {
  await tofu(values, "apply", "-auto-approve");
  const store = secretsManager.connect(clientConfig("eu-north-1"));
  await Promise.all(
    ["finance", "growth"].map((team) => store.create({ id: `${team}/variables/token`, value, runId: "none" })),
  );
  await helmInstall("irsa", namespace, values);

  const { exitCode, output, report, dir } = await audit(namespace, "--variable", "token");
  expect([exitCode, report.result], output).toEqual([0, "success"]);
  expect(report.limits).toEqual([expect.stringContaining("exported, for ml, risk")]);
  expect(report.actors).toContainEqual(expect.stringContaining("Group system:masters"));
  const written = readdirSync(dir).map((name) => readFileSync(join(dir, name), "utf8"));
  for (const secret of [value, sha256(value)]) expect([output, ...written].join()).not.toContain(secret);
  expect((await kube.core.listNamespacedPod({ namespace: tasks })).items).toEqual([]);
});

const json = (document: object) => `'${JSON.stringify(document)}'`;
const policy = (...Statement: object[]) => json({ Version: "2012-10-17", Statement });
const grant = (team: string, Action: string, Resource: string) =>
  sh(
    `aws iam put-role-policy --role-name ${team} --policy-name extra --policy-document ${policy({ Effect: "Allow", Action, Resource })}`,
  );
const trust = (team: string, ...statements: object[]) =>
  sh(`aws iam update-assume-role-policy --role-name ${team} --policy-document ${policy(...statements)}`);
const subjects = (...names: string[]) => ({
  Effect: "Allow",
  Principal: { Federated: `arn:aws:iam::123456789012:oidc-provider/${provider}` },
  Action: "sts:AssumeRoleWithWebIdentity",
  Condition: { StringLike: { [`${provider}:sub`]: names.map((name) => `system:serviceaccount:${name}`) } },
});
const roleOf = (name: string) =>
  tenants[teams.indexOf(name)]?.identity.roleArn ?? `arn:aws:iam::123456789012:role/${name}`;
const byRole = (name: string) => ({
  Effect: "Allow",
  Principal: { AWS: roleOf(name) },
  Action: "sts:AssumeRole",
});
const createRole = (name: string, ...statements: object[]) =>
  sh(`aws iam create-role --role-name ${name} --assume-role-policy-document ${policy(...statements)}`);
const accountOf = (team: string) => `${tasks}:leoflow-task-${team}`;
const assumeAs = (team: string, role: string) =>
  sh(`aws sts assume-role-with-web-identity --role-arn ${roleOf(role)} --role-session-name test \
    --web-identity-token "$(kubectl create token leoflow-task-${team} -n ${tasks} --audience sts.amazonaws.com)" >/dev/null`);
const patch = (target: string, change: object) => sh(`kubectl patch ${target} --type merge --patch ${json(change)}`);
const secretArn = "arn:aws:secretsmanager:eu-north-1:123456789012:secret:";

interface Breakage {
  readonly what: string;
  readonly plant: () => Promise<unknown>;
  readonly codes: Record<string, string>;
  readonly names: string[];
  readonly readsIam?: boolean;
  /** The code that `doctor` gives for the first of `names`. */
  readonly doctor?: string;
  /** What else must hold once it is mended. */
  readonly afterwards?: () => Promise<void>;
}

const breakages: Breakage[] = [
  {
    what: "a role with every right on every secret",
    plant: () => grant("ml", "secretsmanager:*", "*"),
    codes: { "secrets/ml": "permission-too-wide" },
    names: ["ml", "finance", "growth", "risk"],
    doctor: "permission-too-wide",
  },
  {
    what: "a trust policy open to the namespace",
    plant: () => trust("finance", subjects(`${tasks}:*`)),
    codes: { "principal/finance": "trust-too-wide" },
    names: ["finance", "growth", "ml", "risk"],
    doctor: "trust-too-wide",
  },
  {
    what: "a role that two teams share",
    async plant() {
      await trust("finance", subjects(accountOf("finance"), accountOf("growth")));
      await sh(
        `kubectl annotate serviceaccount leoflow-task-growth -n ${tasks} --overwrite eks.amazonaws.com/role-arn=${tenants[0].identity.roleArn}`,
      );
    },
    codes: {
      "secrets/growth": "principal-shared",
      "principal/finance": "trust-too-wide",
      "release/objects": "release-drifted",
    },
    names: ["growth", "finance"],
    readsIam: true,
  },
  {
    what: "a deleted binding",
    plant: () => sh(`kubectl delete validatingadmissionpolicybinding ${guard}`),
    codes: { "release/objects": "release-drifted", "release/guard-on-borrowing": "guard-not-enforced" },
    names: teams,
    doctor: "guard-fails-open",
  },
  {
    what: "a guard that only warns, and exempts some pods",
    plant: () =>
      patch(`validatingadmissionpolicybinding ${guard}`, {
        spec: { validationActions: ["Warn"], matchResources: { objectSelector: { matchLabels: { audited: "yes" } } } },
      }),
    codes: { "release/objects": "release-drifted", "release/guard-binding": "guard-fails-open" },
    names: teams,
  },
  {
    what: "deleted injection",
    plant: () => sh(`kubectl delete mutatingwebhookconfiguration 00-${guard}`),
    codes: { "release/objects": "release-drifted", "release/injection": "injection-missing" },
    names: teams,
    doctor: "injection-missing",
  },
  {
    what: "a second, wider policy",
    plant: () =>
      apply({
        apiVersion: "networking.k8s.io/v1",
        kind: "NetworkPolicy",
        metadata: { name: "web", namespace: tasks },
        spec: {
          podSelector: { matchLabels: { "leoflow.io/tenant-id": "risk" } },
          policyTypes: ["Egress"],
          egress: [{ ports: [{ port: 80 }] }],
        },
      }),
    codes: { "release/network": "metadata-open", "tasks/risk": "metadata-open" },
    names: ["risk"],
  },
  {
    what: "a role that any other role may go on to",
    plant: () =>
      trust("risk", subjects(accountOf("risk")), {
        Effect: "Allow",
        Principal: { AWS: "*" },
        Action: "sts:AssumeRole",
      }),
    codes: { "principal/risk": "trust-too-wide" },
    names: ["risk", "finance"],
  },
  {
    what: "a right to overwrite one secret of another team",
    plant: () => grant("risk", "secretsmanager:PutSecretValue", `${secretArn}growth/connections/ledger-??????`),
    codes: { "secrets/risk": "permission-too-wide" },
    names: ["risk", "growth"],
    readsIam: true,
  },
  {
    what: "ways through roles that are no tenant's",
    async plant() {
      await createRole("backup", byRole("ml"), subjects(accountOf("growth"), accountOf("risk"), "backup:agent"));
      await grant("backup", "secretsmanager:GetSecretValue", `${secretArn}finance/*`);
      await assumeAs("growth", "backup");
      await createRole("deploy", byRole("growth"));
      await trust("risk", subjects(accountOf("risk")), byRole("deploy"));
    },
    codes: {
      "secrets/ml": "permission-too-wide",
      "secrets/growth": "permission-too-wide",
      "secrets/risk": "permission-too-wide",
      "principal/risk": "trust-too-wide",
    },
    names: ["ml", "finance"],
    readsIam: true,
    async afterwards() {
      expect((await sh("aws iam get-role --role-name backup")).stdout).toContain("backup:agent");
      const { stderr } = await assumeAs("growth", "backup").catch((error) => error);
      expect([stderr, (await assumeAs("growth", "growth")).exitCode]).toEqual([
        expect.stringContaining("AccessDenied"),
        0,
      ]);
    },
  },
  {
    what: "a right to rewrite a policy of another team's role",
    async plant() {
      const arn = "arn:aws:iam::123456789012:policy/logs";
      await sh(`aws iam create-policy --policy-name logs --policy-document ${policy({ Effect: "Allow", Action: "logs:*", Resource: "*" })}
        aws iam attach-role-policy --role-name growth --policy-arn ${arn}`);
      await grant("finance", "iam:CreatePolicyVersion", arn);
    },
    codes: { "secrets/finance": "permission-too-wide" },
    names: ["finance"],
    readsIam: true,
  },
  {
    what: "accounts that may edit their namespace",
    plant: () =>
      sh(
        `kubectl create rolebinding edit -n ${tasks} --clusterrole edit --serviceaccount ${accountOf("ml")} --serviceaccount ${accountOf("risk")}`,
      ),
    codes: { "release/rbac": "rbac-too-wide" },
    names: ["ml", "risk"],
  },
];

test.for(breakages)("$what fails, and the printed fix mends it", async (breakage) => {
  const { plant, codes, names, readsIam, doctor, afterwards } = breakage;
  await plant();
  await settle();
  const flags = ["--variable", "token", ...(readsIam ? [] : ["--no-iam"])];
  const broken = await audit(namespace, ...flags);
  expect([broken.exitCode, broken.codes], broken.output).toEqual([1, expect.objectContaining(codes)]);
  const first = broken.failed.find(({ id }) => id === Object.keys(codes)[0]);
  for (const name of names) expect(first?.diagnosis?.seen).toMatch(new RegExp(`tenants: .*${name}`));
  if (doctor) {
    const examined = await findings(tasks, `leoflow-task-${names[0]}`, "--variable", "token", "--no-iam");
    expect(examined.codes, examined.all).toContain(doctor);
  }

  await applyFixes(namespace, broken);
  const mended = await audit(namespace, "--variable", "token");
  expect(mended.exitCode, `${broken.output}\n${mended.output}`).toBe(0);
  await afterwards?.();
});
