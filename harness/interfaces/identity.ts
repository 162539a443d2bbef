import type { Endpoint } from "./endpoint.ts";
import type { IdentityAudit } from "./identity-audit.ts";
import type { IdentityGuide } from "./identity-guide.ts";
import type { SecretKind } from "./names.ts";
import type { StoreRules } from "./store-rules.ts";

/** What is true of some identities only. A scenario that needs a missing trait does not apply, so it is not selected. */
export type IdentityTrait =
  /** The pod holds a projected token for the cloud. A metadata server needs none. */
  | "cloud-token"
  /** Credentials come from a link-local address, which the policy must except. */
  | "link-local-identity"
  /** The store can hold a secret that the role may read but not decrypt. */
  | "undecryptable-secret"
  /** References can name the store's secrets. Its tenants have `references`. */
  | "reference-store"
  /** Such a reference can pin a version. */
  | "reference-version"
  /** Such a reference can name one field of a connection that is stored as JSON. */
  | "reference-field";

/** A change that admission must have made to a task pod, or an annotation that must be on its ServiceAccount. */
export interface IdentityWiring {
  readonly serviceAccountAnnotation?: string;
  readonly podLabel?: string;
  readonly env: readonly string[];
}

/** What the harness must know of an identity, and can know without a cluster. */
export interface IdentityProfile {
  readonly name: string;
  /** The folder of `probe/vendors/` that uses this vendor's SDK. */
  readonly vendor: string;
  readonly traits: readonly IdentityTrait[];
  /** The chart's `secrets.backend`. */
  readonly backend: string;
  /** Every store that it can sign in to. */
  readonly stores: readonly StoreRules[];
  /** The kwarg that holds the store's URL. Set where the token service is another host, on the store's port. */
  readonly storeUrlKwarg?: string;
  /** Endpoints under these domains, with certificates from public roots, make a run's evidence `live`. */
  readonly vendorDomains: readonly string[];
  /** A made-up tenant that the chart accepts, to check a user's values before any cluster is touched. */
  readonly exampleTenant: Readonly<Record<"identity" | "backendKwargs", Readonly<Record<string, unknown>>>>;
  /** The audience of the projected cloud token; present with the trait `cloud-token`. */
  readonly tokenAudience?: string;
  readonly wiring: IdentityWiring;
  readonly guide: IdentityGuide;
  readonly audit: IdentityAudit;
  /** Variables that carry or name a stored credential. None may be in a task pod. */
  readonly staticCredentialEnv: readonly string[];
  /** Variables that choose the principal, or where its credentials come from. Only the identity's webhook may set them. */
  readonly identityEnv: readonly string[];
  /** Variables that the vendor's SDKs read for where to connect, whom to trust or which file of settings to load. */
  readonly steeringEnv: readonly string[];
  /** Matches the start of the short-lived credentials that the vendor issues. */
  readonly credentialPattern?: RegExp;
  /** The store's refusals, as its API documents them. Those that any HTTP service can give are not listed. */
  readonly refusals: readonly StoreRefusal[];
  /** The body with which the store gives a secret this value. */
  storeAnswer(value: string, kind: SecretKind): object;
  /** Of the vendor's own hosts, which a task dials whatever URLs the settings name. */
  readonly vendorPort?: number;
  /** Where a policy sees the identity endpoint, with the trait `link-local-identity`. */
  linkLocalEndpoints?(cni: string): readonly Endpoint[];
  /** Author variables that would send this vendor's SDK to another endpoint or principal if it saw them. */
  readonly hijackEnv: Readonly<Record<string, string>>;
  /** Where the node's own credentials are served. A task must reach none of them. */
  readonly nodeCredentialEndpoints: readonly Endpoint[];
}

export interface StoreRefusal {
  readonly what: string;
  /** The reason code with which the task must stop. */
  readonly reason: string;
  readonly status: number;
  readonly body: object;
}
