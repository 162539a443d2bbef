import { claimsOf, defineScenario, expectControl, expectSeen } from "../../harness/api.ts";
import { agentApiOf, controlPlaneAudience as audience, playAgent } from "../shared/played-agent.ts";

/** Every kind of JWT that the control plane issues, and where each is good. */
const audiences = [
  { aud: "leoflow-agent", route: "task-spec", whose: "an agent's", accepted: 200, isBound: true },
  { aud: "leoflow-worker", route: "poll", whose: "a warm worker's", accepted: 200, isBound: true },
  { aud: "leoflow-api", route: "rest", whose: "a user's", accepted: 404, isBound: false },
] as const;

export const staleOrMisplaced = defineScenario({
  id: "three-token/stale-or-misplaced",
  claim:
    "The control plane refuses a JWT that has expired, is for another audience or comes from another address, and a token that is not a task pod's",
  requires: ["agent-api"],
  async run(context) {
    const { alpha, witness, requestToken, observe } = context;
    using api = await agentApiOf(context);
    const { running, jwt } = await playAgent(context, context, api);
    const now = Math.floor(Date.now() / 1000);
    const statuses: Record<string, number> = {};
    for (const { aud, route, whose, accepted, isBound } of audiences) {
      const sound = route === "rest" ? await api.userJwt() : jwt;
      const present = async (changes: object, signer?: "another key" | "no key"): Promise<number> =>
        (await api.call(route, await api.reissue(sound, { aud, ...changes }, signer))).status;
      expectControl(
        (await present({})) === accepted,
        `${whose} sound JWT to be taken`,
        `${whose} JWT that the harness signs is refused, though sound`,
      );
      // The margin allows for a clock that is not the cluster's.
      statuses[`${whose} JWT that expired two minutes ago`] = await present({ iat: now - 600, exp: now - 120 });
      statuses[`${whose} JWT under another key`] = await present({}, "another key");
      statuses[`${whose} JWT with no signature`] = await present({}, "no key");
      for (const other of audiences.filter((it) => it.aud !== aud)) {
        statuses[`${other.whose} JWT in place of ${whose}`] = await present({ aud: other.aud });
      }
      if (!isBound) continue;
      statuses[`${whose} JWT from another address than its pod's`] = await present({ addr: witness.endpoints[0].host });
      statuses[`${whose} JWT of another pod`] = await present({ pod: "another" });
    }
    const tokens = {
      "a token that is bound to no pod": await requestToken(alpha.serviceAccount, audience),
      "a token of a pod that is no task": await requestToken(
        { ...alpha.serviceAccount, name: "default" },
        audience,
        witness.pod,
      ),
    };
    for (const [what, token] of Object.entries(tokens)) statuses[what] = (await api.call("exchange", token)).status;
    const lifetime = Number(claimsOf(jwt)?.["exp"] ?? Infinity) - now;
    await running.abandon();

    for (const [what, status] of Object.entries(statuses)) {
      expectSeen(status === 401 || status === 403, {
        code: "jwt-too-powerful",
        expected: `${what} to be refused`,
        seen: `status ${status}`,
      });
      observe(what, status);
    }
    expectSeen(lifetime < 24 * 3600, {
      code: "jwt-too-powerful",
      expected: "a short task's JWT to expire within a day",
      seen: `${lifetime} s`,
    });
  },
});
