import { z } from "zod";
import { AwsError, notEmulated, type Protocol } from "./aws-error.ts";

/** A request, decoded once. What is authorized and what is forwarded are both taken from this. */
export interface AwsCall {
  readonly service: string;
  readonly protocol: Protocol;
  readonly operation: string;
  readonly params: Readonly<Record<string, unknown>>;
}

export const jsonTargets: Readonly<Record<string, string>> = {
  secretsmanager: "secretsmanager",
  ssm: "AmazonSSM",
  kms: "TrentService",
};

const cluster = String.raw`^/clusters/(?<clusterName>[^/]+)`;
const associations = new RegExp(`${cluster}/pod-identity-associations$`);
const association = new RegExp(`${cluster}/pod-identity-associations/(?<associationId>[^/]+)$`);

const eksRoutes = [
  { method: "GET", path: /^\/clusters$/, operation: "ListClusters" },
  { method: "GET", path: new RegExp(`${cluster}$`), operation: "DescribeCluster" },
  { method: "POST", path: associations, operation: "CreatePodIdentityAssociation" },
  { method: "GET", path: associations, operation: "ListPodIdentityAssociations" },
  { method: "GET", path: association, operation: "DescribePodIdentityAssociation" },
  { method: "DELETE", path: association, operation: "DeletePodIdentityAssociation" },
];

export function actionOf({ service, operation }: AwsCall): string {
  return `${service}:${operation}`;
}

export function protocolOf(request: Request): Protocol {
  if (request.headers.has("x-amz-target")) return "json";
  return new URL(request.url).pathname === "/" ? "query" : "rest";
}

/** `service` is the one that the request was signed for. */
export function decodeCall(service: string, request: Request, body: string): AwsCall {
  const protocol = protocolOf(request);
  const url = new URL(request.url);
  if (protocol === "query" && (service === "sts" || service === "iam")) {
    const params = Object.fromEntries([...url.searchParams, ...new URLSearchParams(body)]);
    return { service, protocol, operation: params["Action"] ?? "", params };
  }
  const [target, operation] = request.headers.get("x-amz-target")?.split(".") ?? [];
  if (operation !== undefined && target === jsonTargets[service]) {
    return { service, protocol, operation, params: parseObject(body) };
  }
  const route = eksRoutes.find(({ method, path }) => method === request.method && path.test(url.pathname));
  if (protocol === "rest" && service === "eks" && route) {
    const params = {
      ...Object.fromEntries(url.searchParams),
      ...parseObject(body),
      ...route.path.exec(url.pathname)?.groups,
    };
    return { service, protocol, operation: route.operation, params };
  }
  throw notEmulated(`this request to ${service}`);
}

/** A schema is compiled at its first use, so a frequent call keeps its own. */
export function readParams<Params>(call: AwsCall, schema: z.ZodType<Params>): Params {
  const parsed = schema.safeParse(call.params);
  if (parsed.success) return parsed.data;
  const code = { query: "ValidationError", json: "ValidationException", rest: "InvalidParameterException" }[
    call.protocol
  ];
  throw new AwsError(400, code, z.prettifyError(parsed.error));
}

const anyObject = z.record(z.string(), z.unknown());

function parseObject(body: string): Record<string, unknown> {
  try {
    return anyObject.parse(JSON.parse(body || "{}"));
  } catch {
    throw new AwsError(400, "SerializationException", "The request body is not a JSON object");
  }
}
