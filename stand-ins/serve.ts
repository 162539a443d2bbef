import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import type { KeyPair } from "../harness/certificates/certificate-authority.ts";
import type { Handler, LinkLocalService } from "./stand-in.ts";

/** Longer than any client's, so that no request meets a connection that the server is closing. */
const keepAliveTimeout = 10 * 60 * 1000;

/** Serves HTTPS if given a certificate, else HTTP. Resolves once it listens. */
export async function serve(address: string, port: number, handle: Handler, tls?: KeyPair): Promise<void> {
  const listener = getRequestListener((request, bindings) =>
    handle(request, { address: (bindings as HttpBindings).incoming.socket.remoteAddress ?? "" }),
  );
  const server = tls
    ? createHttpsServer({ ...tls, keepAliveTimeout }, listener)
    : createHttpServer({ keepAliveTimeout }, listener);
  await once(server.listen(port, address), "listening");
}

/** Hands each request to the route with the longest prefix of its path. */
export function byPathPrefix(routes: readonly Pick<LinkLocalService, "pathPrefix" | "handle">[]): Handler {
  const longestFirst = routes.toSorted((a, b) => b.pathPrefix.length - a.pathPrefix.length);
  return (request, peer) => {
    const { pathname } = new URL(request.url);
    const route = longestFirst.find(({ pathPrefix }) => pathname.startsWith(pathPrefix));
    return route ? route.handle(request, peer) : new Response("Not Found", { status: 404 });
  };
}

/** The addresses must be this machine's already. */
export async function serveLinkLocal(services: readonly LinkLocalService[]): Promise<void> {
  for (const sharers of Map.groupBy(services, ({ address, port }) => `${address}:${port}`).values()) {
    const [{ address, port }] = sharers as [LinkLocalService];
    await serve(address, port, byPathPrefix(sharers));
  }
}
