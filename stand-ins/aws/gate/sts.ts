import { z } from "zod";
import type { ClusterTokenVerifier, TokenRefusal } from "../../cluster-tokens.ts";
import { accountId, iamArn } from "../iam/account.ts";
import { decide } from "../iam/policy.ts";
import { decideForRole } from "../iam/role.ts";
import { type Caller, notAuthorized } from "./authorize.ts";
import { AwsError, notEmulated, refusal } from "./aws-error.ts";
import { type Backend, roleByArn } from "./backend.ts";
import { type AwsCall, readParams } from "./call.ts";
import { queryResponse } from "./responses.ts";
import type { Session, Sessions } from "./sessions.ts";

export interface StsState {
  readonly backend: Backend;
  readonly sessions: Sessions;
  readonly issuer: string;
  readonly verifyToken: ClusterTokenVerifier;
}

const assumeParams = z.object({
  RoleArn: z.string().min(20),
  RoleSessionName: z.string().regex(/^[\w+=,.@-]{2,64}$/),
  DurationSeconds: z.coerce.number().int().min(900).max(43_200).default(3600),
  // A session policy would narrow the session, and is not evaluated here.
  Policy: z.never().optional(),
});
const webIdentityParams = assumeParams.extend({ WebIdentityToken: z.string().min(4).max(20_000) });

const noProvider = "No OpenIDConnect provider found in your account for the token's issuer";

const tokenRefusals: Readonly<Record<TokenRefusal, readonly [code: string, message: string]>> = {
  malformed: ["InvalidIdentityToken", "The ID Token provided is not a valid JWT"],
  "bad-signature": ["InvalidIdentityToken", "Token signature invalid"],
  "wrong-issuer": ["InvalidIdentityToken", noProvider],
  "wrong-audience": ["InvalidIdentityToken", "Incorrect token audience"],
  "not-yet-valid": ["InvalidIdentityToken", "Token is not yet valid"],
  expired: ["ExpiredTokenException", "Token expired"],
};

/** The one call that needs no signature: the token is the proof. */
export async function assumeRoleWithWebIdentity(call: AwsCall, state: StsState): Promise<Response> {
  const params = readParams(call, webIdentityParams);
  const provider = state.issuer.replace(/^https:\/\//, "");
  const providerArn = iamArn(`oidc-provider/${provider}`);
  const audiences = await state.backend.providerAudiences(providerArn);
  if (!audiences) throw new AwsError(400, "InvalidIdentityToken", noProvider);

  const verdict = await state.verifyToken(params.WebIdentityToken, audiences);
  if (!verdict.valid) throw new AwsError(400, ...tokenRefusals[verdict.cause]);
  const { subject, audience } = verdict.token;

  const role = await roleByArn(state.backend, params.RoleArn);
  const request = {
    action: "sts:AssumeRoleWithWebIdentity",
    resource: params.RoleArn,
    principal: { type: "Federated", names: [providerArn] },
    context: { [`${provider}:sub`]: subject, [`${provider}:aud`]: audience },
  } as const;
  if (!role || decide(role.trust, request) !== "allowed") {
    throw refusal("query", "denied", "Not authorized to perform sts:AssumeRoleWithWebIdentity");
  }
  const session = state.sessions.issue(role, params.RoleSessionName, params.DurationSeconds);
  return queryResponse(call, {
    ...assumedRole(session),
    SubjectFromWebIdentityToken: subject,
    Audience: audience,
    Provider: providerArn,
  });
}

export async function answerSts(call: AwsCall, caller: Caller, state: StsState): Promise<Response> {
  if (call.operation === "AssumeRole") return assumeRole(call, caller, state);
  if (call.operation !== "GetCallerIdentity") throw notEmulated(`sts:${call.operation}`);
  return queryResponse(call, { Arn: caller.session.arn, UserId: caller.session.userId, Account: accountId });
}

/** A trust policy that names the caller is enough. One that names the account also needs the caller's own policy. */
async function assumeRole(call: AwsCall, caller: Caller, state: StsState): Promise<Response> {
  const params = readParams(call, assumeParams);
  const role = await roleByArn(state.backend, params.RoleArn);
  const request = { action: "sts:AssumeRole", resource: params.RoleArn };
  const own = decideForRole(caller.role, request);
  // A boundary holds a role that the trust names, but not a session that it names.
  const isWithinBounds = !caller.role.boundary || decide(caller.role.boundary.policy, request) === "allowed";
  const names = [
    caller.session.arn,
    ...(isWithinBounds ? [caller.role.arn] : []),
    ...(own === "allowed" ? [iamArn("root"), accountId] : []),
  ];
  if (
    !role ||
    own === "explicitDeny" ||
    decide(role.trust, {
      ...request,
      principal: { type: "AWS", names },
      context: { "aws:PrincipalArn": caller.role.arn },
    }) !== "allowed"
  ) {
    throw refusal("query", "denied", notAuthorized(caller.session, request));
  }
  return queryResponse(call, assumedRole(state.sessions.issue(role, params.RoleSessionName, params.DurationSeconds)));
}

function assumedRole(session: Session): object {
  return {
    Credentials: {
      AccessKeyId: session.accessKeyId,
      SecretAccessKey: session.secretAccessKey,
      SessionToken: session.sessionToken,
      Expiration: session.expiration.toISOString(),
    },
    AssumedRoleUser: { Arn: session.arn, AssumedRoleId: session.userId },
  };
}
