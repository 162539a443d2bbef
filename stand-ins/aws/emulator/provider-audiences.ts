import type { IAM } from "@aws-sdk/client-iam";
import { z } from "zod";
import { AwsError } from "../gate/aws-error.ts";
import { type AwsCall, readParams } from "../gate/call.ts";
import { queryResponse } from "../gate/responses.ts";
import { ignoreAbsent } from "./iam-reader.ts";

const addAudience = "AddClientIDToOpenIDConnectProvider";

export function changesAudiences({ operation }: AwsCall): boolean {
  return operation === addAudience || operation === "RemoveClientIDFromOpenIDConnectProvider";
}

/** moto lacks these two calls, so the provider is made again with the new list. */
export async function changeAudiences(iam: IAM, call: AwsCall): Promise<Response> {
  const { ClientID, ...provider } = readParams(
    call,
    z.object({ OpenIDConnectProviderArn: z.string(), ClientID: z.string() }),
  );
  const current = await iam.getOpenIDConnectProvider(provider).catch(ignoreAbsent);
  if (!current) throw new AwsError(404, "NoSuchEntity", "The OpenID Connect provider cannot be found");

  const others = (current.ClientIDList ?? []).filter((audience) => audience !== ClientID);
  await iam.deleteOpenIDConnectProvider(provider);
  await iam.createOpenIDConnectProvider({
    Url: `https://${current.Url}`,
    ThumbprintList: current.ThumbprintList,
    ClientIDList: call.operation === addAudience ? [...others, ClientID] : others,
  });
  return queryResponse(call, {});
}
