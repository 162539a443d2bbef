import type { StoreRefusal } from "../../harness/interfaces/identity.ts";

/** AWS names the error in the body, and sends most with status 400. */
function refusal(what: string, reason: string, type: string, message = "", status = 400): StoreRefusal {
  return { what, reason, status, body: { __type: type, message } };
}

const common = [
  refusal("throttling", "store-throttled", "ThrottlingException", "Rate exceeded"),
  refusal("credentials that it does not know", "identity-refused", "UnrecognizedClientException"),
];

export const secretsManagerRefusals: readonly StoreRefusal[] = [
  ...common,
  refusal("an internal error", "store-error", "InternalServiceError", "", 500),
  refusal("a deleted secret", "secret-deleted", "InvalidRequestException", "the secret was marked for deletion"),
  refusal("a disabled key", "decrypt-failed", "DecryptionFailure"),
  { what: "a binary secret", reason: "binary-value", status: 200, body: { SecretBinary: "//4=" } },
];

/** A deleted parameter is simply not found. */
export const parameterStoreRefusals: readonly StoreRefusal[] = [
  ...common,
  refusal("an internal error", "store-error", "InternalServerError", "", 500),
  refusal("a disabled key", "decrypt-failed", "InvalidKeyId"),
];
