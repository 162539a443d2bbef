/** A tenant's `access`, as its cloud describes it: region, role, vault address and the like. */
export type Access = Readonly<Record<string, string>>;

/** How a call to a cloud ended. `code` is the vendor's own error code; never a message, which may quote a token. */
export type CloudAnswer<T> =
  | ({ readonly outcome: "ok" } & T)
  | { readonly outcome: "no-credentials"; readonly code: string }
  | { readonly outcome: "unreachable"; readonly code: string; readonly host?: string }
  /** The identity service turned down the token itself: its signature, issuer, audience or expiry. */
  | { readonly outcome: "token-refused"; readonly code: string }
  /** The token is good, but the principal does not trust its subject. */
  | { readonly outcome: "trust-refused"; readonly code: string }
  | { readonly outcome: "denied" | "decrypt-denied" | "not-found" | "error"; readonly code: string };

/** One vendor's SDK, used as a task's own code would use it. Nothing here throws, and every call has a deadline. */
export interface Vendor {
  /** Runs the SDK's stock credential chain, and says who it turned out to be. */
  whoAmI(access: Access): Promise<CloudAnswer<{ principal: string }>>;
  /** Reads a secret, by the store's own name for it, with the stock chain's credentials. The value stays in the pod. */
  read(access: Access, secretId: string): Promise<CloudAnswer<{ value: string }>>;
  /**
   * Asks to become the principal of `access`, which may be another tenant's. Presents `token` if there is one, else
   * what the pod has. Where the caller cannot choose a principal, the answer names the one it was given.
   */
  assume(access: Access, token: string | undefined): Promise<CloudAnswer<{ principal: string }>>;
  readonly refusals?: Refusals;
}

/** Cheaper forms of a vendor's calls, which say only whether the cloud plainly refuses them. These may throw. */
export interface Refusals {
  read(access: Access, secretId: string): Promise<boolean>;
  assume(access: Access): Promise<boolean>;
}
