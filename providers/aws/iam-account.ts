// What an audit reads of an AWS account, with the caller's own credentials. Each thing is read once.
import { EKS, paginateListClusters, paginateListPodIdentityAssociations } from "@aws-sdk/client-eks";
import {
  IAM,
  paginateListAttachedRolePolicies,
  paginateListRolePolicies,
  paginateListRoles,
} from "@aws-sdk/client-iam";
import pLimit from "p-limit";
import type { ServiceAccountRef } from "../../harness/interfaces/names.ts";
import { type Permissions, statementsOf } from "./permission-review.ts";
import { roleNameOf } from "./role-arns.ts";
import { clientConfig, ignoring } from "./sdk.ts";
import { parseTrust, type Trust } from "./trust-policy.ts";

export interface Role {
  readonly arn: string;
  readonly trust: Trust;
}

export interface WholeRole extends Role, Permissions {
  /** The ARNs of its managed policies, its boundary among them. */
  readonly policies: readonly string[];
}

export interface Association {
  readonly account: ServiceAccountRef;
  readonly roleArn: string;
}

export interface IamAccount {
  /** Finds it by its name alone, so its ARN may be of another account than the one that was asked for. */
  role(arn: string): Promise<WholeRole>;
  roles(): Promise<readonly Role[]>;
  /** Those of EKS Pod Identity, in the cluster that has this issuer. */
  associations(issuer: string): Promise<readonly Association[]>;
}

type Statements = Permissions["statements"];

export function openAccount(region: string): IamAccount {
  const iam = new IAM(clientConfig(region, 5));
  const managed = remembered(async (PolicyArn): Promise<Statements> => {
    const VersionId = (await iam.getPolicy({ PolicyArn })).Policy?.DefaultVersionId;
    const { PolicyVersion } = await iam.getPolicyVersion({ PolicyArn, VersionId });
    return statementsOf(PolicyArn, decode(PolicyVersion?.Document));
  });
  const role = remembered(async (RoleName): Promise<WholeRole> => {
    const { Arn = "", AssumeRolePolicyDocument, PermissionsBoundary } = (await iam.getRole({ RoleName })).Role ?? {};
    const statements: Statements[] = [];
    for await (const { PolicyNames = [] } of paginateListRolePolicies({ client: iam }, { RoleName })) {
      for (const PolicyName of PolicyNames)
        statements.push(
          statementsOf(PolicyName, decode((await iam.getRolePolicy({ RoleName, PolicyName })).PolicyDocument)),
        );
    }
    const attached: string[] = [];
    for await (const { AttachedPolicies = [] } of paginateListAttachedRolePolicies({ client: iam }, { RoleName })) {
      attached.push(...AttachedPolicies.map(({ PolicyArn = "" }) => PolicyArn));
    }
    statements.push(...(await Promise.all(attached.map(managed))));
    const boundaryArn = PermissionsBoundary?.PermissionsBoundaryArn;
    const boundary = boundaryArn === undefined ? undefined : await managed(boundaryArn);
    return {
      arn: Arn,
      trust: parseTrust(decode(AssumeRolePolicyDocument)),
      statements: statements.flat(),
      boundary,
      policies: [...attached, boundaryArn ?? []].flat(),
    };
  });
  let roles: Promise<Role[]> | undefined;
  return {
    role: (arn) => role(roleNameOf(arn)),
    roles: () => (roles ??= listRoles(iam)),
    associations: remembered((issuer) => listAssociations(issuer, region)),
  };
}

async function listRoles(iam: IAM): Promise<Role[]> {
  const pages = await Array.fromAsync(paginateListRoles({ client: iam }, {}));
  return pages
    .flatMap(({ Roles = [] }) => Roles)
    .map(({ Arn = "", AssumeRolePolicyDocument }) => ({
      arn: Arn,
      trust: parseTrust(decode(AssumeRolePolicyDocument)),
    }));
}

async function listAssociations(issuer: string, storeRegion: string): Promise<Association[]> {
  const region = /^https:\/\/oidc[.-]eks\.([\w-]+)\./.exec(issuer)?.[1] ?? storeRegion;
  const eks = new EKS(clientConfig(region, 5));
  const clusters = (await Array.fromAsync(paginateListClusters({ client: eks }, {}))).flatMap(
    (it) => it.clusters ?? [],
  );
  for (const clusterName of clusters) {
    const described = await eks.describeCluster({ name: clusterName }).catch(ignoring("AccessDeniedException"));
    if (described?.cluster?.identity?.oidc?.issuer !== issuer) continue;
    const pages = await Array.fromAsync(paginateListPodIdentityAssociations({ client: eks }, { clusterName }));
    return pLimit(4).map(
      pages.flatMap(({ associations = [] }) => associations),
      async ({ associationId, namespace = "", serviceAccount: name = "" }) => {
        const { association } = await eks.describePodIdentityAssociation({ clusterName, associationId });
        return { account: { namespace, name }, roleArn: association?.roleArn ?? "" };
      },
    );
  }
  throw new Error(`you can describe no cluster in ${region} with the issuer ${issuer}`);
}

function remembered<T>(read: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return (key) => answers.get(key) ?? (answers.set(key, read(key)).get(key) as Promise<T>);
}

/** IAM gives documents percent-encoded. */
function decode(document = ""): unknown {
  return JSON.parse(decodeURIComponent(document));
}
