/** A refusal, with the code and status that AWS gives. */
export class AwsError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    // Nobody reads its stack, which would cost more than the rest of a refusal.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.status = status;
    this.code = code;
  }
}

/** How a service encodes requests and errors: forms and XML, JSON posted to `/`, or REST. */
export type Protocol = "query" | "json" | "rest";

const commonRefusals = {
  unsigned: { query: "MissingAuthenticationToken", other: "MissingAuthenticationTokenException" },
  "unknown-key": { query: "InvalidClientTokenId", other: "UnrecognizedClientException" },
  "bad-signature": { query: "SignatureDoesNotMatch", other: "InvalidSignatureException" },
  "expired-session": { query: "ExpiredToken", other: "ExpiredTokenException" },
  denied: { query: "AccessDenied", other: "AccessDeniedException" },
} as const;

/** A refusal that every service can give, spelled as this protocol spells it. */
export function refusal(protocol: Protocol, cause: keyof typeof commonRefusals, message: string): AwsError {
  const code = commonRefusals[cause][protocol === "query" ? "query" : "other"];
  return new AwsError(protocol === "json" ? 400 : 403, code, message);
}

export function notEmulated(what: string): AwsError {
  return new AwsError(400, "UnknownOperationException", `The lab does not emulate ${what}`);
}
