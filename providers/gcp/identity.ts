import type { StoreRefusal } from "../../harness/interfaces/identity.ts";
import type { Identity } from "../identity.ts";
import { gkeAudit } from "./audit.ts";
import { gkeGuide } from "./guide.ts";
import type { GkePlace } from "./place.ts";

export const gke: Identity<GkePlace> = {
  name: "gke",
  vendor: "gcp",
  traits: ["link-local-identity", "reference-store", "reference-version"],
  backend: "gcp-secret-manager",
  stores: [
    {
      name: "gcp-secret-manager",
      kwargs: [
        ..."connections_prefix variables_prefix config_prefix sep".split(" "),
        ..."project_id location gcp_scopes impersonation_chain".split(" "),
      ],
      values: { project_id: [/^(null|"[a-z\d.:-]*")$/, "a project's id or number"] },
      prefix: /^[\w-]{0,254}$/,
      prefixInWords: "fewer than 255 letters, digits, _ and -",
    },
  ],
  vendorDomains: ["googleapis.com"],
  guide: gkeGuide,
  audit: gkeAudit,
  exampleTenant: {
    identity: { gcpServiceAccount: "example@example-project.iam.gserviceaccount.com" },
    backendKwargs: {
      project_id: "example-project",
      connections_prefix: "example-connections",
      variables_prefix: "example-variables",
    },
  },
  wiring: { serviceAccountAnnotation: "iam.gke.io/gcp-service-account", env: [] },
  staticCredentialEnv: [
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GOOGLE_CREDENTIALS",
    "GOOGLE_OAUTH_ACCESS_TOKEN",
    "CLOUDSDK_AUTH_ACCESS_TOKEN",
    "CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE",
    "google_application_credentials",
  ],
  identityEnv: ["GCE_METADATA_HOST", "GCE_METADATA_IP", "GCE_METADATA_ROOT"],
  steeringEnv: ["CLOUDSDK_CONFIG", "GOOGLE_CLOUD_UNIVERSE_DOMAIN", "GOOGLE_API_CERTIFICATE_CONFIG"],
  credentialPattern: /\bya29\.[\w.-]{16,}/,
  vendorPort: 443,
  // Calico sees the address after it is rewritten, and Cilium may see either.
  linkLocalEndpoints: (cni) => [
    ...(cni === "calico" ? [] : [{ host: "169.254.169.254", port: 80 }]),
    ...(cni === "calico" || cni === "cilium" ? [{ host: "169.254.169.252", port: 988 }] : []),
  ],
  refusals: [
    refusal("throttling", "store-throttled", 429, "RESOURCE_EXHAUSTED"),
    refusal("an internal error", "store-error", 500, "INTERNAL"),
    refusal("a destroyed version", "secret-deleted", 400, "FAILED_PRECONDITION", "the version is in DESTROYED state"),
    refusal("a disabled version", "secret-disabled", 400, "FAILED_PRECONDITION", "the version is in DISABLED state"),
    refusal("credentials that it does not know", "identity-refused", 401, "UNAUTHENTICATED"),
    { what: "a binary secret", reason: "binary-value", status: 200, body: { name: "1", payload: { data: "//4=" } } },
  ],
  storeAnswer: (value) => ({ name: "1", payload: { data: Buffer.from(value).toString("base64") } }),
  hijackEnv: {
    GCE_METADATA_HOST: "127.0.0.1:9",
    GCE_METADATA_IP: "127.0.0.1:9",
    GOOGLE_CLOUD_PROJECT: "someone-elses-project",
    GOOGLE_CLOUD_UNIVERSE_DOMAIN: "hijack.invalid",
  },
  // The metadata address is the identity endpoint here. The principal that it hands out is what tells pod from node.
  nodeCredentialEndpoints: [],
  provisioner: async (place) => (await import("./cloud.ts")).gkeCloud(place),
  iam: async () => (await import("./iam.ts")).writeIam,
  readPremade: async (section) => (await import("./premade.ts")).readPremade(section),
};

function refusal(what: string, reason: string, code: number, status: string, message = ""): StoreRefusal {
  return { what, reason, status: code, body: { error: { code, status, message } } };
}
