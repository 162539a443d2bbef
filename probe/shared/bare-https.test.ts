import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { createCertificateAuthority } from "../../harness/certificates/certificate-authority.ts";
import { barePost } from "./bare-https.ts";

const ca = await createCertificateAuthority();
const keyPair = await ca.issueServer(["127.0.0.1"]);
const plain = (more = "") => `HTTP/1.1 400 Bad Request\r\nContent-Length: 6\r\n${more}\r\ndenied`;

/** The server answers each request with these pieces. */
async function serving(pieces: string[], options: object = { ca: ca.cert }, timeoutMs = 20_000) {
  const seen = { connections: 0, requests: [] as string[] };
  const server = createServer(keyPair, (socket) => {
    seen.connections++;
    onTestFinished(() => void socket.destroy());
    socket
      .on("error", () => {})
      .on("data", async (chunk) => {
        seen.requests.push(String(chunk));
        for (const piece of pieces) await sleep(2, socket.write(piece));
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const post = barePost(new URL(`https://127.0.0.1:${server.address().port}/x`), timeoutMs, options);
  return { seen, post: () => post({ host: "store" }, "é") };
}

test.for([
  ["whole", [plain()], 1],
  ["in pieces", plain().match(/.{1,7}/gs), 1],
  ["that closes its connection", [plain("Connection: close\r\n")], 2],
])("an answer %s is read", async ([, pieces, connections]) => {
  const { post, seen } = await serving(pieces);
  expect([await post(), await post()]).toEqual(Array(2).fill({ status: 400, body: "denied" }));
  expect(seen).toEqual({
    connections,
    requests: Array(2).fill("POST /x HTTP/1.1\r\nhost: store\r\ncontent-length: 2\r\n\r\né"),
  });
});

test.for([
  ["in chunks", [["HTTP/1.1 400 Bad Request\r\nTransfer-Encoding: chunked\r\n\r\n6\r\ndenied\r\n0\r\n\r\n"]]],
  ["that is followed by another", [[plain() + plain()]]],
  ["that never ends", [[plain().slice(0, -1)], undefined, 200]],
  ["under an unknown certificate", [[plain()], {}]],
])("an answer %s is left to a full client", async ([, given]) => {
  await expect((await serving(...given)).post()).rejects.toThrow("no plain answer");
});
