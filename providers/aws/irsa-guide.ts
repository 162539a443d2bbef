import { shell, yamlSnippet } from "../../harness/claims/snippets.ts";
import type { Destination, IdentityGuide } from "../../harness/interfaces/identity-guide.ts";
import { subjectOf } from "../../harness/interfaces/names.ts";
import { destinationAt } from "../binding-parts.ts";
import { awsStores, bindStore, decryptDenied, denied, oneOrList, regionalUrl, trustFix } from "./guide.ts";
import { irsaTrustReviewer } from "./irsa-trust.ts";
import { providerArn } from "./trust-policy.ts";
import { webIdentityTrust } from "./policy-documents.ts";
import { withoutPath } from "./role-arns.ts";

/** Python's SDK dials this under `legacy`, and a VPC endpoint does not serve it. */
const globalSts: Destination = {
  role: "identity",
  host: "sts.amazonaws.com",
  port: 443,
  fix: yamlSnippet("On the ServiceAccount; remove AWS_STS_REGIONAL_ENDPOINTS=legacy from the pod too", {
    annotations: { "eks.amazonaws.com/sts-regional-endpoints": "true" },
  }),
};

export const irsaGuide: IdentityGuide = {
  stores: awsStores,
  audienceAnnotation: "eks.amazonaws.com/audience",
  trustReviewer: irsaTrustReviewer,
  bind(pod) {
    const { env, annotations } = pod;
    const store = bindStore("irsa", pod);
    const region = env["AWS_REGION"] ?? store.access["region"];
    const roleArn = annotations["eks.amazonaws.com/role-arn"];
    return {
      ...store,
      principal: roleArn && withoutPath(roleArn),
      tokenFile: env["AWS_WEB_IDENTITY_TOKEN_FILE"],
      destinations: [
        ...destinationAt("identity", region && regionalUrl("sts", region)),
        ...(env["AWS_STS_REGIONAL_ENDPOINTS"] === "legacy" ? [globalSts] : []),
        ...store.destinations,
      ],
    };
  },
  advice: {
    tokenRefused: (details) => ({
      fix: [
        "# The audience is a label that the provider must list. It has nothing to do with which STS endpoint is called.",
        shell`aws iam add-client-id-to-open-id-connect-provider \\
  --open-id-connect-provider-arn ${providerArn(details)} --client-id ${details.audience}`,
      ].join("\n"),
      otherCauses: [`The account has no OIDC provider for ${details.issuer}, or STS cannot fetch its keys`],
    }),
    trustRefused: (details) => ({
      fix: trustFix(
        details.principal,
        webIdentityTrust({
          ...details,
          subject: oneOrList(details.trusted.map(subjectOf)),
          providerArn: providerArn(details),
        }),
      ),
      otherCauses: [
        "The subject has a * under StringEquals, where it is a plain character; only StringLike expands it",
        "The subject stands under the :aud key, or the provider's name has a typo",
        "The role does not exist",
      ],
    }),
    denied,
    decryptDenied,
  },
};
