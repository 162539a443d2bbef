import { defineScenario, envNameOf, expectControl, expectNone, expectRan } from "../../harness/api.ts";
import { failureStatus, litterVariable, warmAttempts, type WarmAttempts } from "../shared/warm-attempts.ts";

export const workerLeavesNothing = defineScenario({
  id: "cross-tenant/worker-leaves-nothing",
  claim: "An attempt on a warm worker finds nothing of the last in its environment, files or processes",
  requires: ["tenants", "runtime-metadata"],
  first: true,
  async run({ once, alpha, observe }) {
    const { first, second, failed, afterFailure } = await once(warmAttempts);
    const firstOnly = [litterVariable, envNameOf(alpha.secrets.region)];

    const left = tracesIn(first, firstOnly);
    const unseen = Object.keys(left).filter((place) => left[place]?.length === 0);
    expectControl(
      unseen.length === 0,
      "the first attempt to find its own traces",
      `the first attempt did not find its own ${unseen.join(", ")}`,
    );
    observe("left by the first attempt", Object.values(left).flat().join(", "));

    expectNone(Object.values(tracesIn(second, firstOnly)).flat(), "attempt-residue", "nothing of the first attempt");
    expectControl(
      failed.failureReason?.includes(String(failureStatus)),
      "an attempt to leave the same and then fail",
      `the attempt that was to fail ended with ${failed.failureReason ?? failed.state}`,
    );
    expectNone(
      Object.values(tracesIn(afterFailure, firstOnly)).flat(),
      "attempt-residue",
      "nothing of an attempt that failed",
    );
  },
});

function tracesIn(task: WarmAttempts["first"], names: readonly string[]): Record<string, readonly string[]> {
  const { environment, files, processes, metadata } = expectRan(task);
  const strays = processes.filter(({ textInEnvironment, aboveProbe }) => textInEnvironment && !aboveProbe);
  return {
    variables: names.filter((name) => environment.names.includes(name)),
    "runtime metadata": metadata.hashes ? ["runtime metadata"] : [],
    files,
    processes: strays.map(({ pid }) => `process ${pid}`),
  };
}
