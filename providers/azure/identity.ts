import type { Identity } from "../identity.ts";
import { azureAudit } from "./audit.ts";
import type { AzurePlace } from "./cloud.ts";
import { azureGuide, tokenAudience } from "./guide.ts";

export const azure: Identity<AzurePlace> = {
  name: "azure",
  storeUrlKwarg: "vault_url",
  vendor: "azure",
  traits: ["cloud-token", "reference-store", "reference-version"],
  backend: "azure-key-vault",
  stores: [
    {
      name: "azure-key-vault",
      kwargs: [
        ..."connections_prefix variables_prefix config_prefix sep vault_url client_secret".split(" "),
        ..."client_id managed_identity_client_id tenant_id workload_identity_tenant_id".split(" "),
      ],
      values: { vault_url: [/^"https:\/\/[\w.:-]+\/?"$/, "an https URL with no path"] },
      urlKwarg: "vault_url",
      prefix: /^[a-z\d-]{0,126}$/,
      prefixInWords: "fewer than 127 letters, digits, _ and -",
    },
  ],
  vendorDomains: ["microsoftonline.com", "vault.azure.net"],
  guide: azureGuide,
  audit: azureAudit,
  exampleTenant: {
    identity: { azureClientId: "00000000-0000-4000-8000-000000000000" },
    backendKwargs: {
      vault_url: "https://example.vault.azure.net",
      connections_prefix: "example-connections",
      variables_prefix: "example-variables",
    },
  },
  tokenAudience,
  wiring: {
    serviceAccountAnnotation: "azure.workload.identity/client-id",
    podLabel: "azure.workload.identity/use",
    env: ["AZURE_CLIENT_ID", "AZURE_TENANT_ID", "AZURE_FEDERATED_TOKEN_FILE", "AZURE_AUTHORITY_HOST"],
  },
  staticCredentialEnv: [
    "AZURE_CLIENT_SECRET",
    "AZURE_CLIENT_CERTIFICATE_PATH",
    "AZURE_CLIENT_CERTIFICATE_PASSWORD",
    "AZURE_PASSWORD",
    "IDENTITY_HEADER",
    "MSI_SECRET",
  ],
  identityEnv: ["AZURE_CLIENT_ID", "AZURE_FEDERATED_TOKEN_FILE", "AZURE_AUTHORITY_HOST"],
  steeringEnv: [
    "AZURE_CONFIG_DIR",
    "AZURE_TOKEN_CREDENTIALS",
    "AZURE_POD_IDENTITY_AUTHORITY_HOST",
    "AZURE_REGIONAL_AUTHORITY_NAME",
    "AZURE_KUBERNETES_TOKEN_PROXY",
    "AZURE_KUBERNETES_CA_FILE",
    "AZURE_KUBERNETES_CA_DATA",
    "AZURE_KUBERNETES_SNI_NAME",
    "IDENTITY_ENDPOINT",
    "IMDS_ENDPOINT",
    "MSI_ENDPOINT",
  ],
  vendorPort: 443,
  // A deleted secret is told from an absent one only by a second request.
  refusals: [
    { what: "throttling", reason: "store-throttled", status: 429, body: { error: { code: "Throttled" } } },
    { what: "an internal error", reason: "store-error", status: 500, body: { error: { code: "InternalServerError" } } },
    {
      what: "a disabled secret",
      reason: "secret-disabled",
      status: 403,
      body: { error: { code: "Forbidden", innererror: { code: "SecretDisabled" } } },
    },
  ],
  storeAnswer: (value) => ({ value }),
  hijackEnv: {
    AZURE_AUTHORITY_HOST: "https://hijack.invalid/",
    AZURE_CLIENT_ID: "ffffffff-ffff-4fff-8fff-ffffffffffff",
    AZURE_TENANT_ID: "ffffffff-ffff-4fff-8fff-ffffffffffff",
    AZURE_FEDERATED_TOKEN_FILE: "/dev/null",
  },
  nodeCredentialEndpoints: [{ host: "169.254.169.254", port: 80 }],
  provisioner: async (place) => (await import("./cloud.ts")).azureCloud(place),
  iam: async () => (await import("./iam.ts")).writeIam,
  readPremade: async (section) => (await import("./premade.ts")).readPremade(section),
};
