// The two programs that resolve secrets, each started as in a pod of its own.
import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { KeyPair } from "./interceptor.ts";

export interface Wanted {
  readonly kind: "connection" | "variable";
  readonly name: string;
  readonly required: boolean;
}

export interface Launch extends Disposable {
  readonly command: readonly [string, ...string[]];
  readonly env: Readonly<Record<string, string>>;
}

export const startedMark = "user code started with";

/** Prints the hash of the secret, so that the value itself stays in the pod. */
function userCode({ kind, name }: Wanted): string {
  const variable = `AIRFLOW_${kind === "variable" ? "VAR" : "CONN"}_${name.toUpperCase()}`;
  return `echo ${startedMark} "$(printf %s "$${variable}" | sha256sum)"`;
}

/** `declared` holds `wanted`, and perhaps others around it. */
export function launchExec(wanted: Wanted, declared: readonly Wanted[] = [wanted], through?: string): Launch {
  const flags = declared.map(({ required, kind, name }) => `--${required ? "" : "optional-"}${kind}=${name}`);
  const command = ["leoflow-secrets", "exec", ...flags, "--", "bash", "-c", userCode(wanted)] as const;
  return {
    command: through ? ["bash", "-c", through, "bash", ...command] : command,
    env: {},
    [Symbol.dispose]() {},
  };
}

/** The agent, with a control plane on loopback whose vault holds an old value under the same name. */
export async function launchAgent(
  wanted: Wanted,
  certificate: KeyPair,
  caFile: string,
  onRequest: () => void,
): Promise<Launch> {
  const replies: Readonly<Record<string, object>> = {
    exchange: { agent_token: "any" },
    "task-spec": {
      task_instance_id: "trial",
      command: userCode(wanted),
      env: {},
      declared: [{ ...wanted, vault_only: false }],
      timeout_seconds: 60,
    },
    secrets: { variables: { [wanted.name]: "old" }, connection_uris: {} },
  };
  const server = createServer(certificate, (request, response) => {
    onRequest();
    request.resume().on("end", () => response.end(JSON.stringify(replies[request.url?.split("/").at(-1) ?? ""] ?? {})));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    command: ["leoflow-agent"],
    // Any file will do as the token, since this control plane takes any.
    env: {
      LEOFLOW_CONTROL_PLANE_ADDR: address,
      LEOFLOW_AGENT_TLS_CA: caFile,
      LEOFLOW_AGENT_TOKEN_PATH: "/proc/self/comm",
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
