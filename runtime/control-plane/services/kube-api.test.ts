import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createCertificateAuthority } from "../../../harness/certificates/certificate-authority.ts";
import { inClusterKubeApi } from "./kube-api.ts";

const pod = { uid: "u1", namespace: "tasks", name: "p" };

/** A client of an API server that gives these answers in turn. */
async function answering(...answers) {
  const authority = await createCertificateAuthority();
  const dir = mkdtempSync(join(tmpdir(), "kube-"));
  const files = { "ca.crt": authority.cert, token: "own", namespace: "control" };
  const account = join(dir, "var/run/secrets/kubernetes.io/serviceaccount");
  mkdirSync(account, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(account, name), text);
  const server = createServer(await authority.issueServer(["127.0.0.1"]), (request, response) => {
    const [status, body] = request.headers.authorization === "Bearer own" ? answers.shift() : [401, {}];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(dir, { recursive: true });
  });
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "127.0.0.1").stubEnv("KUBERNETES_SERVICE_PORT", server.address().port);
  return inClusterKubeApi(dir);
}

test("waits out throttling, and passes on a refusal's message", async () => {
  const kube = await answering([429, {}], [201, { metadata: { uid: "u1" } }], [403, { message: "no" }]);
  expect(await kube.createPod({ metadata: pod, spec: {} })).toEqual(pod);
  await expect(kube.createPod({ metadata: pod, spec: {} })).rejects.toMatchObject({
    name: "KubeApiError",
    message: "no",
  });
});

test("a pod is gone when its name is free or another's, but not when the API server fails", async () => {
  const kube = await answering([404, {}], [200, { metadata: { uid: "u2" }, status: {} }], [500, {}]);
  expect(await kube.podStatus(pod)).toBeUndefined();
  expect(await kube.podStatus(pod)).toBeUndefined();
  await expect(kube.podStatus(pod)).rejects.toThrow("500");
});

test("deleting a pod that is gone or replaced succeeds, and any other refusal is passed on", async () => {
  const kube = await answering([404, {}], [409, {}], [403, { message: "no" }]);
  await kube.deletePod(pod);
  await kube.deletePod(pod);
  await expect(kube.deletePod(pod)).rejects.toThrow("no");
});

test("a token must be authenticated, for our audience, and bound to a pod", async () => {
  const user = { extra: { "authentication.kubernetes.io/pod-uid": ["u1"] } };
  const good = { authenticated: true, audiences: ["leoflow-control-plane"], user };
  const problems = [{ authenticated: false }, { audiences: undefined }, { audiences: ["api"] }, { user: {} }];
  const kube = await answering(...[{}, ...problems].map((problem) => [201, { status: { ...good, ...problem } }]));
  expect(await kube.reviewToken("t")).toBe("u1");
  for (const problem of problems) expect(await kube.reviewToken("t"), JSON.stringify(problem)).toBeUndefined();
});
