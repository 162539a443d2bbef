import type { Identity } from "../identity.ts";
import { vaultAudit } from "./audit.ts";
import { vaultGuide, vaultToken } from "./guide.ts";
import type { VaultMounts } from "./tenant.ts";

export const vault: Identity<VaultMounts> = {
  name: "vault",
  vendor: "vault",
  traits: ["cloud-token", "reference-store", "reference-field"],
  backend: "vault",
  stores: [
    {
      name: "vault",
      kwargs: [
        ..."url namespace verify mount_point kv_engine_version use_team_secrets_path".split(" "),
        ..."connections_path variables_path config_path global_secrets_path connections_prefix variables_prefix".split(
          " ",
        ),
        ..."auth_type auth_mount_point kubernetes_role kubernetes_jwt_path jwt_role jwt_token_path".split(" "),
      ],
      values: {
        mount_point: [/^"[\w./-]+"$/, "a mount's path, of letters, digits and /_.-"],
        kv_engine_version: [/^(null|1|2)$/, "1 or 2, without quotes"],
      },
      urlKwarg: "url",
      prefix: /^(?! )[^*+{}\p{C}]*$/u,
      prefixInWords: "no wildcard (* or +), brace, leading space or control character",
    },
  ],
  vendorDomains: ["hashicorp.cloud"],
  guide: vaultGuide,
  audit: vaultAudit,
  exampleTenant: {
    identity: { vaultRole: "example" },
    backendKwargs: {
      url: "https://vault.example",
      auth_type: "kubernetes",
      connections_path: "example/connections",
      variables_path: "example/variables",
    },
  },
  tokenAudience: vaultToken.audience,
  wiring: { env: [] },
  staticCredentialEnv: ofBothClients("TOKEN TOKEN_PATH SECRET_ID CLIENT_KEY CLIENT_KEY_BYTES"),
  identityEnv: [],
  steeringEnv: ofBothClients(
    "ADDR AGENT_ADDR PROXY_ADDR HTTP_PROXY SRV_LOOKUP NAMESPACE CACERT CACERT_BYTES CAPATH SKIP_VERIFY TLS_SERVER_NAME",
  ),
  credentialPattern: /\bhv[sb]\.[\w-]{20,}/,
  refusals: [
    { what: "throttling", reason: "store-throttled", status: 429, body: { errors: ["rate limit quota exceeded"] } },
    { what: "that it is sealed", reason: "store-error", status: 503, body: { errors: ["Vault is sealed"] } },
    {
      what: "a deleted version",
      reason: "secret-deleted",
      status: 404,
      body: { data: { data: null, metadata: { version: 1, deletion_time: "2020-01-01T00:00:00Z" } } },
    },
    { what: "a mount that is gone", reason: "invalid-config", status: 404, body: { errors: ["no handler for route"] } },
  ],
  storeAnswer: (value, kind) => ({
    data: { data: kind === "variable" ? { value } : { conn_uri: value }, metadata: { version: 1 } },
  }),
  hijackEnv: { VAULT_ADDR: "https://hijack.invalid", VAULT_NAMESPACE: "someone-else" },
  // Vault may run beside any cloud, and all three serve the node's credentials here.
  nodeCredentialEndpoints: [{ host: "169.254.169.254", port: 80 }],
  provisioner: async (place) => (await import("./cloud.ts")).vaultCloud(place),
  iam: async () => (await import("./iam.ts")).writeIam,
  readPremade: async (section) => (await import("./premade.ts")).readPremade(section),
};

/** OpenBao's client reads each under its own prefix too. */
function ofBothClients(suffixes: string): string[] {
  return suffixes.split(" ").flatMap((suffix) => [`VAULT_${suffix}`, `BAO_${suffix}`]);
}
