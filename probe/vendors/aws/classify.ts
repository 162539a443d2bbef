import type { Failure } from "../answer.ts";
import { AgentRefusal } from "./pod-identity-agent.ts";

/** By the SDK's name for an error, which for most errors of AWS is the code. */
const outcomes = new Map<string, Failure["outcome"]>([
  ["CredentialsProviderError", "no-credentials"],
  ["NoTokenFile", "no-credentials"],
  ["InvalidIdentityTokenException", "token-refused"],
  ["ExpiredTokenException", "token-refused"],
  ["AccessDenied", "trust-refused"],
  ["AccessDeniedException", "denied"],
  ["DecryptionFailure", "decrypt-denied"],
  ["InvalidKeyId", "decrypt-denied"],
  ["ResourceNotFoundException", "not-found"],
  ["ParameterNotFound", "not-found"],
  ["TimeoutError", "unreachable"],
]);

const agentOutcomes = new Map<string, Failure["outcome"]>([
  ["InvalidTokenException", "token-refused"],
  ["ExpiredTokenException", "token-refused"],
  // The agent's own answer, with no code, to a token that it cannot parse or that has expired.
  ["HTTP400", "token-refused"],
  ["AccessDeniedException", "trust-refused"],
  // The ServiceAccount has no association.
  ["ResourceNotFoundException", "trust-refused"],
]);

/** Only the message tells a refused key from a refused secret. */
export const refusedKey = /^Access to KMS is not allowed|not authorized to perform: kms:|Service: AWSKMS/;

export function classify(error: Error & { Code?: string }): Failure {
  if (error instanceof AgentRefusal) return { outcome: agentOutcomes.get(error.name) ?? "error", code: error.name };
  const outcome = outcomes.get(error.name) ?? "error";
  const code = error.Code ?? error.name;
  return { outcome: outcome === "denied" && refusedKey.test(error.message) ? "decrypt-denied" : outcome, code };
}
