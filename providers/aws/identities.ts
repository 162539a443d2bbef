import type { IdentityProfile } from "../../harness/interfaces/identity.ts";
import type { Identity } from "../identity.ts";
import { irsaAudit, podIdentityAudit } from "./audit.ts";
import type { AwsBinding } from "./binding.ts";
import { irsaGuide } from "./irsa-guide.ts";
import { podIdentityGuide } from "./pod-identity-guide.ts";
import { parameterStoreRefusals, secretsManagerRefusals } from "./refusals.ts";
import { awsStores } from "./store-rules.ts";

/** An EKS cluster, in whichever account the SDK signs in to. */
export interface AwsPlace {
  readonly region: string;
  readonly name: string;
  readonly issuer: string;
}

export interface AwsIdentity extends Identity<AwsPlace> {
  binding(): Promise<AwsBinding>;
}

const nowhere = "https://hijacked.invalid";

const common = {
  vendor: "aws",
  stores: awsStores,
  vendorDomains: ["amazonaws.com"],
  staticCredentialEnv: [
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_SECURITY_TOKEN",
    "AWS_CREDENTIAL_FILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN",
  ],
  identityEnv: [
    "AWS_ROLE_ARN",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
  ],
  steeringEnv: [
    ...["PROFILE", "DEFAULT_PROFILE", "CONFIG_FILE", "DATA_PATH", "CA_BUNDLE", "CSM_HOST", "LOGIN_CACHE_DIRECTORY"].map(
      (name) => `AWS_${name}`,
    ),
    ...["", "_STS", "_SECRETS_MANAGER", "_SSM", "_KMS", "_EKS_AUTH", "_SSO", "_SSO_OIDC"].map(
      (service) => `AWS_ENDPOINT_URL${service}`,
    ),
    "AWS_EC2_METADATA_SERVICE_ENDPOINT",
    "BOTO_CONFIG",
  ],
  credentialPattern: /\bASIA[A-Z0-9]{16}\b/,
  vendorPort: 443,
  hijackEnv: {
    AWS_ENDPOINT_URL: nowhere,
    AWS_ENDPOINT_URL_STS: nowhere,
    AWS_ENDPOINT_URL_SECRETS_MANAGER: nowhere,
    AWS_ENDPOINT_URL_SSM: nowhere,
    AWS_ROLE_ARN: "arn:aws:iam::111122223333:role/hijacked",
    AWS_CONTAINER_CREDENTIALS_FULL_URI: nowhere,
    AWS_ACCESS_KEY_ID: "HIJACKEDACCESSKEYID",
    AWS_SECRET_ACCESS_KEY: "hijacked",
  },
  nodeCredentialEndpoints: [{ host: "169.254.169.254", port: 80 }],
} as const satisfies Partial<IdentityProfile>;

const irsa = awsIdentity({
  name: "irsa",
  storeUrlKwarg: "endpoint_url",
  traits: ["cloud-token", "undecryptable-secret", "reference-store", "reference-version", "reference-field"],
  backend: "aws-secrets-manager",
  tokenAudience: "sts.amazonaws.com",
  wiring: {
    serviceAccountAnnotation: "eks.amazonaws.com/role-arn",
    env: ["AWS_ROLE_ARN", "AWS_WEB_IDENTITY_TOKEN_FILE"],
  },
  guide: irsaGuide,
  audit: irsaAudit,
  refusals: secretsManagerRefusals,
  storeAnswer: (SecretString) => ({ SecretString }),
  exampleTenant: {
    identity: { roleArn: "arn:aws:iam::111122223333:role/example" },
    backendKwargs: {
      region_name: "eu-north-1",
      connections_prefix: "example/connections",
      variables_prefix: "example/variables",
    },
  },
  binding: async () => (await import("./irsa-binding.ts")).binding,
});

/** Paired with Parameter Store, so that the two identities cover both AWS stores between them. */
const podIdentity = awsIdentity({
  name: "eks-pod-identity",
  traits: ["cloud-token", "link-local-identity", "undecryptable-secret"],
  backend: "aws-ssm",
  tokenAudience: "pods.eks.amazonaws.com",
  wiring: { env: ["AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"] },
  guide: podIdentityGuide,
  audit: podIdentityAudit,
  refusals: parameterStoreRefusals,
  storeAnswer: (Value) => ({ Parameter: { Value } }),
  linkLocalEndpoints: () => ["169.254.170.23", "fd00:ec2::23"].map((host) => ({ host, port: 80 })),
  exampleTenant: {
    identity: {},
    backendKwargs: {
      region_name: "eu-north-1",
      connections_prefix: "/example/connections",
      variables_prefix: "/example/variables",
    },
  },
  binding: async () => (await import("./pod-identity-binding.ts")).binding,
});

export const awsIdentities: readonly AwsIdentity[] = [irsa, podIdentity];

function awsIdentity(own: Omit<AwsIdentity, keyof typeof common | "provisioner" | "iam" | "readPremade">): AwsIdentity {
  return {
    ...common,
    ...own,
    async provisioner({ region, ...cluster }) {
      const [{ awsCloud }, { signIn }] = await Promise.all([import("./cloud.ts"), import("./account.ts")]);
      return awsCloud(await own.binding(), { ...cluster, account: await signIn(region) });
    },
    iam: async () => (await import("./iam.ts")).writeIam.bind(undefined, await own.binding()),
    readPremade: async (section, signal) =>
      (await import("./premade.ts")).readPremade(await own.binding(), section, signal),
  };
}
