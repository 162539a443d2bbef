import { XmlNode } from "@aws-sdk/xml-builder";
import { randomUUID } from "node:crypto";
import type { AwsError, Protocol } from "./aws-error.ts";
import type { AwsCall } from "./call.ts";

export function queryResponse({ service, operation, params }: AwsCall, result: object): Response {
  const root = element(`${operation}Response`, {
    [`${operation}Result`]: result,
    ResponseMetadata: { RequestId: randomUUID() },
  });
  return xmlResponse(
    200,
    root.addAttribute("xmlns", `https://${service}.amazonaws.com/doc/${String(params["Version"])}/`),
  );
}

export function errorResponse(protocol: Protocol, { status, code, message }: AwsError): Response {
  if (protocol === "query") {
    const Error = { Type: "Sender", Code: code, Message: message };
    return xmlResponse(status, element("ErrorResponse", { Error, RequestId: randomUUID() }));
  }
  const contentType = protocol === "json" ? "application/x-amz-json-1.1" : "application/json";
  return Response.json(
    { __type: code, message },
    { status, headers: { "content-type": contentType, "x-amzn-errortype": code } },
  );
}

function xmlResponse(status: number, root: XmlNode): Response {
  return new Response(root.toString(), { status, headers: { "content-type": "text/xml" } });
}

/** A list becomes one element for each of its items. */
function element(name: string, content: unknown): XmlNode {
  if (typeof content !== "object" || content === null) return XmlNode.of(name, String(content));
  const children = Object.entries(content).flatMap(([key, value]) =>
    value === undefined ? [] : [value].flat().map((item) => element(key, item)),
  );
  return new XmlNode(name, children);
}
