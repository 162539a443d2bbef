import { Sha256 } from "@smithy/core/checksum";
import { SignatureV4 } from "@smithy/signature-v4";
import { hash } from "node:crypto";
import { region } from "../iam/account.ts";
import { refusal } from "./aws-error.ts";
import { protocolOf } from "./call.ts";
import type { Session, Sessions } from "./sessions.ts";

const maxClockSkewMs = 15 * 60_000;
const authorizationPattern =
  /^AWS4-HMAC-SHA256 Credential=(\w+)\/\d{8}\/([\w-]+)\/([\w-]+)\/aws4_request, ?SignedHeaders=([\w;-]+), ?Signature=(\w+)$/;

interface Authorization {
  readonly accessKeyId: string;
  readonly region: string;
  readonly service: string;
  readonly signedHeaders: readonly string[];
  readonly signature: string;
}

/** Checks a request's SigV4 signature, and says who signed it and for which service. */
export async function authenticate(
  request: Request,
  body: string,
  sessions: Sessions,
): Promise<{ session: Session; service: string }> {
  const protocol = protocolOf(request);
  const claimed = parseAuthorization(request.headers.get("authorization"));
  if (!claimed?.signedHeaders.includes("host")) {
    throw refusal(protocol, "bad-signature", "The Authorization header is not a complete SigV4 signature");
  }
  const session = sessions.find(claimed.accessKeyId);
  if (session?.sessionToken !== request.headers.get("x-amz-security-token")) {
    throw refusal(protocol, "unknown-key", "The security token included in the request is invalid");
  }
  if (session.expiration.getTime() <= Date.now()) {
    throw refusal(protocol, "expired-session", "The security token included in the request is expired");
  }
  const signedGlobally = protocol === "query" && claimed.region === "us-east-1";
  if (claimed.region !== region && !signedGlobally) {
    throw refusal(protocol, "bad-signature", "Credential should be scoped to a valid region");
  }
  const signingDate = signingDateOf(request);
  if (!(Math.abs(Date.now() - signingDate.getTime()) <= maxClockSkewMs)) {
    throw refusal(protocol, "bad-signature", "Signature expired");
  }
  if (claimed.signature !== (await signAgain(request, body, claimed, session, signingDate))) {
    throw refusal(
      protocol,
      "bad-signature",
      "The request signature we calculated does not match the signature you provided",
    );
  }
  return { session, service: claimed.service };
}

function parseAuthorization(header: string | null | undefined): Authorization | undefined {
  const [, accessKeyId, scopeRegion, service, signedHeaders, signature] = authorizationPattern.exec(header ?? "") ?? [];
  if (!accessKeyId || !scopeRegion || !service || !signedHeaders || !signature) return undefined;
  return { accessKeyId, region: scopeRegion, service, signedHeaders: signedHeaders.split(";"), signature };
}

function signingDateOf(request: Request): Date {
  const compact = request.headers.get("x-amz-date") ?? "";
  return new Date(compact.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/, "$1-$2-$3T$4:$5:$6Z"));
}

async function signAgain(
  request: Request,
  body: string,
  claimed: Authorization,
  session: Session,
  signingDate: Date,
): Promise<string | undefined> {
  const { protocol, hostname, pathname, searchParams } = new URL(request.url);
  const headers = Object.fromEntries(claimed.signedHeaders.map((name) => [name, request.headers.get(name) ?? ""]));
  // The signer would believe this header, and so sign a body that it never saw.
  if ("x-amz-content-sha256" in headers) headers["x-amz-content-sha256"] = hash("sha256", body);
  const signer = new SignatureV4({
    credentials: session,
    region: claimed.region,
    service: claimed.service,
    sha256: Sha256,
    applyChecksum: false,
  });
  const signed = await signer.sign(
    {
      method: request.method,
      protocol,
      hostname,
      path: pathname,
      query: Object.fromEntries(searchParams),
      headers,
      body,
    },
    { signingDate, signableHeaders: new Set(claimed.signedHeaders) },
  );
  return parseAuthorization(signed.headers["authorization"])?.signature;
}
