// A pod of an audit ends before V8 has warmed to node:http or undici, and either doubles what its many calls cost.
// This knows only the plainest answers. It rejects on any other, so the caller must have a full client to ask again with.
import { isIP } from "node:net";
import { connect, type ConnectionOptions, type TLSSocket } from "node:tls";

export type BarePost = (
  headers: Readonly<Record<string, string>>,
  body: string,
) => Promise<{ status: number; body: string }>;

/** Posts to one URL, over connections that it keeps. */
export function barePost(url: URL, timeoutMs: number, options: ConnectionOptions = {}): BarePost {
  const idle = new Set<TLSSocket>();
  const open = (): TLSSocket => {
    const { hostname: host, port } = url;
    const socket = connect({ host, port: Number(port || 443), servername: isIP(host) ? undefined : host, ...options });
    socket.setTimeout(timeoutMs, () => socket.destroy());
    // A close follows each error.
    return socket.on("error", () => {}).on("close", () => idle.delete(socket));
  };

  return (headers, body) =>
    new Promise((resolve, reject) => {
      const [socket = open()] = idle;
      idle.delete(socket);
      let received = "";
      const onClose = (): void => reject(new Error(`no plain answer from ${url.host}`));
      const onData = (chunk: Buffer): void => {
        received += chunk.toString("latin1");
        const start = received.indexOf("\r\n\r\n") + 4;
        if (start < 4) return;
        const head = received.slice(0, start);
        const end = start + Number(/\r\ncontent-length: *(\d+)/i.exec(head)?.[1]);
        if (received.length < end) return;
        if (received.length !== end) return void socket.destroy();
        socket.off("data", onData).off("close", onClose).unref();
        if (/\r\nconnection: *close/i.test(head)) socket.destroy();
        else idle.add(socket);
        resolve({ status: Number(head.slice(9, 12)), body: received.slice(start) });
      };
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      socket.on("data", onData).on("close", onClose).ref();
      socket.write(
        `POST ${url.pathname} HTTP/1.1\r\n${lines.join("")}content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
    });
}
