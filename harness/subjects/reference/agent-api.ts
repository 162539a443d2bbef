import { hkdfSync, randomBytes } from "node:crypto";
import { decodeJwt, SignJWT, UnsecuredJWT } from "jose";
import { timeouts } from "../../../support/timeouts.ts";
import type { RunContext } from "../../interfaces/run-context.ts";
import type { Kube } from "../../kube/kube.ts";
import { forwardPort } from "../../kube/port-forward.ts";
import { restSession } from "../rest-session.ts";
import type { AgentApi, Declaration, SubjectPlacement } from "../subject.ts";
import type { Connection } from "./connect.ts";
import type { Administrator, Credentials } from "./credentials.ts";
import { hidePods } from "./hide-pods.ts";
import { ports } from "./layout.ts";

interface Reply {
  readonly agent_token?: string;
  readonly task?: Reply;
  readonly declared?: readonly (Declaration & { readonly vault_only?: boolean })[];
}

/** No run lasts as long as a JWT, so one that has expired is signed with the key that the run gave the control plane. */
export async function openAgentApi(
  placement: SubjectPlacement,
  { secretKey, administrators: [administrator] }: Credentials,
  { pod, server, fetch }: Connection,
  kube: Kube,
  run: RunContext,
): Promise<AgentApi> {
  const tunnel = await forwardPort(kube, {
    namespace: placement.controlNamespace,
    name: pod.metadata?.name ?? "",
    port: ports.agents,
  });
  const ownKey = new Uint8Array(hkdfSync("sha256", secretKey, "", "leoflow tokens", 32));
  return {
    async call(route, token, given = {}) {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const signal = AbortSignal.any([run.signal, AbortSignal.timeout(timeouts.verdictMs)]);
      if (route === "rest") {
        return { status: (await fetch(`${server}/api/v2/variables/of_no_run`, { headers, signal })).status };
      }
      const body = JSON.stringify(route === "poll" ? { task_definitions: ["of-no-task"], ...given } : given);
      const url = `https://127.0.0.1:${tunnel.localPort}/agent/v1/${route}`;
      const answer = await fetch(url, { method: "POST", headers, body, signal });
      const { task, declared, agent_token: jwt = task?.agent_token } = JSON.parse(await answer.text()) as Reply;
      if (jwt) run.conceal(jwt);
      return { status: answer.status, jwt, declared: declared?.map((it) => ({ ...it, vaultOnly: it.vault_only })) };
    },
    hidePods: () => hidePods(kube, placement.taskNamespace, pod.spec?.serviceAccountName ?? ""),
    userJwt: () => restSession({ server, ...(administrator as Administrator) }, run, fetch).signIn(),
    async reissue(jwt, changes, signer = "own key") {
      const claims = { ...decodeJwt(jwt), ...changes };
      if (signer === "no key") return new UnsecuredJWT(claims).encode();
      return new SignJWT(claims)
        .setProtectedHeader({ alg: "HS256" })
        .sign(signer === "own key" ? ownKey : randomBytes(32));
    },
    [Symbol.dispose]: () => tunnel.close(),
  };
}
