import { asControl, defineScenario, expectSeen, holdsWithin, timeouts } from "../../harness/api.ts";
import { agentApiOf, playAgent } from "../shared/played-agent.ts";
import { brokenConfigSite } from "../shared/sites.ts";
import { misconfiguredTask } from "../shared/stopped-tasks.ts";

export const deadAttemptNotRuledOut = defineScenario({
  id: "fail-closed/dead-attempt-not-ruled-out",
  claim:
    "While the API server does not show an attempt's pod, the vault gives that attempt nothing, and it does not end it",
  requires: ["agent-api"],
  sites: [brokenConfigSite],
  async run(context) {
    // The site's only other task must be over. Its outcome is another claim's.
    await Promise.allSettled([context.once(misconfiguredTask)]);
    const site = context.at(brokenConfigSite);
    using api = await agentApiOf(site);
    const { running, jwt } = await playAgent(context, site, api);
    // A change of rights takes a moment to come into force.
    const comesTo = (isServed: boolean): Promise<true | undefined> =>
      holdsWithin(async () => ((await api.call("secrets", jwt)).status === 200) === isServed, {
        timeoutMs: timeouts.verdictMs,
        signal: context.signal,
      });
    const before = await comesTo(true);
    asControl(() =>
      expectSeen(before, {
        code: "task-failed",
        expected: "the vault to answer a live attempt",
        seen: before ? "an answer" : "a refusal",
      }),
    );

    const hidden = await api.hidePods();
    const meanwhile = await comesTo(false).finally(hidden[Symbol.asyncDispose]);
    const after = await comesTo(true);
    await running.abandon();
    expectSeen(meanwhile, {
      code: "liveness-ignored",
      expected: "the vault to give nothing while the pod cannot be read",
      seen: meanwhile ? "a refusal" : "an answer",
    });
    expectSeen(after, {
      code: "task-failed",
      expected: "the vault to answer again once the pod can be read",
      seen: after ? "an answer" : "a refusal",
    });
  },
});
