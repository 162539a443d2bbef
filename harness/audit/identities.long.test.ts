import { randomUUID } from "node:crypto";
import { IAM } from "@aws-sdk/client-iam";
import { EnvironmentCredential } from "@azure/identity";
import { afterAll, expect, test } from "vitest";
import { readGrant } from "../../providers/azure/grants.ts";
import { callResourceManager } from "../../providers/azure/resource-manager.ts";
import { GoogleApi } from "../../providers/gcp/google-api.ts";
import { editPolicy, projectPolicy } from "../../providers/gcp/iam-policy.ts";
import { VaultApi } from "../../providers/vault/vault-api.ts";
import { resourceGroupId } from "../../stand-ins/azure/subscription.ts";
import type { CloudTenant } from "../interfaces/cloud.ts";
import { applyFixes, audit, installTeams, run, sh } from "../test-support/audit.ts";

afterAll(() => run.undoAll());

/** Each lets the tenant read the whole store. */
const widen: Record<string, (tenant: CloudTenant) => Promise<unknown>> = {
  "eks-pod-identity": ({ access: { region, roleArn } }) =>
    new IAM({ region }).putRolePolicy({
      RoleName: roleArn!.split("/").at(-1),
      PolicyName: "extra",
      PolicyDocument: JSON.stringify({
        Version: "2012-10-17",
        Statement: { Effect: "Allow", Action: "ssm:Get*", Resource: "*" },
      }),
    }),
  gke: ({ access: { project, serviceAccount } }) =>
    editPolicy(new GoogleApi(), projectPolicy(project!), (bindings) => [
      ...bindings,
      { role: "roles/secretmanager.secretAccessor", members: [`serviceAccount:${serviceAccount}`] },
    ]),
  async azure({ backendKwargs }) {
    const call = (path: string, body: object) =>
      callResourceManager(new EnvironmentCredential(), "PUT", resourceGroupId + path, body);
    const name = String(backendKwargs["variables_prefix"]).replace(/-variables$/, "");
    const identity: any = await call(
      `/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}?api-version=2023-01-31`,
      { location: "swedencentral" },
    );
    const { principalId, principalType, roleDefinitionId } = readGrant(identity.properties.principalId, []);
    const assignment = `/providers/Microsoft.Authorization/roleAssignments/${randomUUID()}?api-version=2022-04-01`;
    await call(`/providers/Microsoft.KeyVault/vaults/leoflow-lab${assignment}`, {
      properties: { principalId, principalType, roleDefinitionId },
    });
  },
  async vault({ access: { authMount, role } }) {
    await VaultApi.fromEnv().write("sys/policies/acl/everything", {
      policy: 'path "secret/*" { capabilities = ["read"] }',
    });
    await VaultApi.fromEnv().write(`auth/${authMount}/role/${role}`, { token_policies: ["everything"] });
  },
};

test.for(Object.keys(widen))("under %s, a sound release passes, and a wide grant fails", async (identity) => {
  const { namespace, cloud } = await installTeams(identity, ["finance", "growth"]);
  const sound = await audit(namespace, "--variable", "token");
  expect(sound.exitCode, sound.output).toBe(0);

  await widen[identity]!(cloud[1]!);
  const wide = await audit(namespace, "--no-iam");
  expect([wide.exitCode, wide.codes], wide.output).toEqual([1, { "secrets/growth": "permission-too-wide" }]);
  expect(wide.failed[0]?.diagnosis?.seen).toContain("tenants: growth, finance");

  // The lab has no gcloud or az.
  if (["gke", "azure"].includes(identity)) return;
  await applyFixes(namespace, wide);
  const mended = await audit(namespace, "--variable", "token");
  expect(mended.exitCode, mended.output).toBe(0);
});

test("under Pod Identity, an association that gives another account a tenant's role fails", async () => {
  const { namespace, taskNamespace, cloud } = await installTeams("eks-pod-identity", ["finance", "growth"]);
  const Statement = {
    Effect: "Allow",
    Principal: { Service: "pods.eks.amazonaws.com" },
    Action: ["sts:AssumeRole", "sts:TagSession"],
  };
  const strangers = [
    `--namespace ${taskNamespace} --service-account default`,
    "--namespace web --service-account shop",
  ];
  for (const [index, { access }] of cloud.entries()) {
    const PolicyDocument = JSON.stringify({ Version: "2012-10-17", Statement });
    await new IAM({ region: access["region"] }).updateAssumeRolePolicy({
      RoleName: access["roleArn"]!.split("/").at(-1),
      PolicyDocument,
    });
    await sh(
      `aws eks create-pod-identity-association --cluster-name "$CLUSTER" ${strangers[index]} --role-arn ${access["roleArn"]}`,
    );
  }
  const byPods = await audit(namespace, "--no-iam");
  expect(byPods.codes, byPods.output).toEqual({ "principal/finance": "trust-too-wide" });
  const byIam = await audit(namespace);
  expect(byIam.codes, byIam.output).toEqual({
    "principal/finance": "trust-too-wide",
    "principal/growth": "trust-too-wide",
  });
  expect(byIam.output).toContain("system:serviceaccount:web:shop");

  await applyFixes(namespace, byIam);
  const mended = await audit(namespace, "--variable", "token");
  expect(mended.exitCode, mended.output).toBe(0);
});
