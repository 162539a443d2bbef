import { messageOf, SetupError } from "../../support/setup-error.ts";
import type { RunContext } from "../interfaces/run-context.ts";
import type { Verdict } from "./subject.ts";

const requestTimeoutMs = 60_000;

/** A subject's answer to a write that it understood and will not make. */
const refusalStatuses = [400, 409, 413, 422];

export interface RestAccount {
  /** The URL that `/auth/token` and `/api/v2` are under. */
  readonly server: string;
  readonly tenant: string;
  readonly username: string;
  readonly password: string;
}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** As much of `fetch` as a session uses. */
export type Fetch = (
  url: string,
  request: {
    method?: Method;
    headers?: Record<string, string>;
    body?: string | Uint8Array<ArrayBuffer>;
    redirect?: "error";
    signal: AbortSignal;
  },
) => Promise<Pick<Response, "status" | "text">>;

/** Requests under `/api/v2`, as one user. */
export interface RestSession {
  /** Gives a new token. */
  signIn(): Promise<string>;
  /** The body of a successful answer. Any other answer is a `SetupError`. */
  text(method: Method, path: string, body?: unknown): Promise<string>;
  json<T>(method: Method, path: string, body?: unknown): Promise<T>;
  /** For a write that the subject may turn down. `text` is the body of an acceptance. */
  verdict(method: Method, path: string, body: unknown): Promise<Verdict & { readonly text?: string }>;
  exists(path: string): Promise<boolean>;
  /** Succeeds if the thing is not there, and works after the run has been stopped. */
  remove(path: string): Promise<void>;
}

interface Answer {
  readonly request: string;
  readonly status: number;
  readonly text: string;
}

/** Signs in at the first request, and again when the token has expired. */
export function restSession(
  { server, ...credentials }: RestAccount,
  run: RunContext,
  fetch: Fetch = globalThis.fetch,
): RestSession {
  run.conceal(credentials.password);
  let token: Promise<string> | undefined;

  async function send(method: Method, path: string, body: unknown, bearer?: string): Promise<Answer> {
    const request = `${method} ${path}`;
    const headers = { "content-type": "application/json", ...(bearer && { authorization: `Bearer ${bearer}` }) };
    const deadline = AbortSignal.timeout(requestTimeoutMs);
    const signal = method === "DELETE" ? deadline : AbortSignal.any([run.signal, deadline]);
    try {
      const url = server.replace(/\/+$/, "") + path;
      const sent = Buffer.isBuffer(body) ? new Uint8Array(body) : JSON.stringify(body);
      const response = await fetch(url, { method, headers, body: sent, redirect: "error", signal });
      return { request, status: response.status, text: await response.text() };
    } catch (error) {
      run.signal.throwIfAborted();
      throw new SetupError(
        `the control plane did not answer ${request}: ${messageOf((error as Error).cause ?? error)}`,
      );
    }
  }

  async function signIn(): Promise<string> {
    const { access_token } = parse<{ access_token: string }>(await send("POST", "/auth/token", credentials));
    run.conceal(access_token);
    return access_token;
  }

  async function call(method: Method, path: string, body: unknown): Promise<Answer> {
    const used = (token ??= signIn());
    const answer = await send(method, `/api/v2${path}`, body, await used);
    if (answer.status !== 401) return answer;
    if (token === used) token = signIn();
    return send(method, `/api/v2${path}`, body, await token);
  }

  return {
    signIn,
    text: async (method, path, body) => successful(await call(method, path, body)),
    json: async (method, path, body) => parse(await call(method, path, body)),
    async verdict(method, path, body) {
      const answer = await call(method, path, body);
      const { status, text } = answer;
      if (refusalStatuses.includes(status)) return { accepted: false, status, message: text };
      return { accepted: true, text: successful(answer) };
    },
    async exists(path) {
      const answer = await call("GET", path, undefined);
      if (answer.status !== 404) successful(answer);
      return answer.status !== 404;
    },
    async remove(path) {
      const answer = await call("DELETE", path, undefined);
      if (answer.status !== 404) successful(answer);
    },
  };
}

function successful({ request, status, text }: Answer): string {
  if (status >= 300)
    throw new SetupError(`the control plane answered ${request} with ${status}: ${text.slice(0, 500)}`);
  return text;
}

function parse<T>(answer: Answer): T {
  const text = successful(answer);
  try {
    return JSON.parse(text) as T;
  } catch {
    throw new SetupError(`the control plane's answer to ${answer.request} is not JSON`);
  }
}
