import type { Details, PodView } from "./identity-guide.ts";

type Access = Readonly<Record<string, string>>;

/** The names that start with `start`, in the store that `access` leads to. */
export interface Prefix {
  readonly tenant: string;
  readonly start: string;
  readonly access: Access;
}

/** A tenant's principal, and what the release means it to have. */
export interface Entitlement {
  readonly details: Details;
  /** Its tenants' own. */
  readonly own: readonly Prefix[];
  /** Those that `sharesWith` lets it read too. */
  readonly shared: readonly Prefix[];
}

/** A way to what is not the tenant's, through a principal that is no tenant's. */
export interface Detour {
  readonly what: string;
  readonly prefixes: readonly Prefix[];
  readonly fix: string;
}

export interface IamReview {
  /** Whom the principal trusts beyond `details.trusted`. Each starts with the name of that account or principal. */
  readonly trusts: readonly string[];
  /** What its policies allow under the prefixes of others. */
  readonly grants: readonly { readonly prefix: Prefix; readonly what: string }[];
  /** The rights with which it could give itself more. */
  readonly escalations: readonly string[];
  readonly detours: readonly Detour[];
  /** What a reader should judge, since it depends on more than the policies say. */
  readonly doubts: readonly string[];
}

/** What is not the principal's. */
export interface Foreign {
  readonly prefixes: readonly Prefix[];
  readonly principals: readonly string[];
  /** The other tenants' ServiceAccounts, each with the principal that it is given. */
  readonly callers: readonly { readonly subject: string; readonly principal?: string }[];
}

/** Gives the reason if it cannot read the policies. */
export type IamReader = (
  entitlement: Entitlement,
  foreign: Foreign,
) => Promise<IamReview | { readonly unread: string }>;

/** What `audit` must know of an identity to try one tenant against another, and to say how to part them. */
export interface IdentityAudit {
  /** The key of the chart's `identity` that names the principal. */
  readonly principalKey: string;
  /** A principal of the values as a pod reports it, where that differs. */
  asReported?(principal: string): string;
  /**
   * What the probe needs to ask for this principal, for each way to ask. The first is the pod's own way, if a pod can choose.
   * A way with the key `chained` starts from a principal that the caller already has.
   */
  waysIn(principal: string, identity: Access, view: PodView): Access[];
  /** What the probe needs to learn the principal that the cloud may give any pod, without its asking for one. */
  readonly unasked?: Access;
  /** A fix that leaves the principal trusting `details.trusted` alone. */
  narrowTrust(details: Details): string;
  /** A fix that gives the account its principal back, where no annotation chooses it. */
  rebind?(details: Details): string;
  /** A fix that takes away `exposed`, or else all but what the principal is entitled to. */
  narrowGrant(entitlement: Entitlement, exposed?: readonly Prefix[]): string;
  /** A fix that takes away what `IamReview.escalations` lists. */
  stopEscalation?(details: Details): string;
  /** Reads the policies with the caller's own cloud credentials. `store` is any tenant's. */
  openIam?(store: { readonly access: Access }): Promise<IamReader>;
}
