import {
  expectThat,
  NotMeasured,
  type ScenarioContext,
  sha256,
  trialCertificates,
  type TrialFinding,
  Unprovable,
} from "../../harness/api.ts";
import { envOfTask } from "./env-of-task.ts";
import { withControl } from "./everyday-task.ts";
import { type Group, plan, type Planned, usualDeadlineSeconds } from "./trial-plan.ts";

// Resolutions in which one thing goes wrong. No real store can be made to throttle or fail on request, so the probe
// stands between the program and the cloud, passes on all else, and gives that one answer itself.

export type Tried = Planned & TrialFinding & { readonly program: string; readonly deadlineSeconds: number };

/** The agent and `leoflow-secrets exec` each get every trial that applies to it, in a pod of its own. */
export async function trials(context: ScenarioContext): Promise<Tried[]> {
  const { alpha } = context;
  const { storeEndpoint, identityEndpoint } = alpha.cloud;
  const [certificates, taskEnv] = await Promise.all([
    trialCertificates([storeEndpoint.host, identityEndpoint.host]),
    context.once(envOfTask),
  ]);
  const common = { do: "trials", storeHost: storeEndpoint.host, taskEnv } as const;

  const run = async (program: "agent" | "exec", label: string): Promise<Tried[]> => {
    const wrong = Object.keys(certificates.certificates).filter((name) => name !== "valid");
    const planned = plan(context, program, wrong).map((each) => ({ deadlineSeconds: usualDeadlineSeconds, ...each }));
    const steps = planned.map(({ required = false, secret: { kind, name } = alpha.secrets.region, ...trial }) => ({
      ...trial,
      wanted: { kind, name, required },
      secretId: alpha.cloud.locate(kind, name),
    }));
    const { found } = await alpha.runPod({ found: { ...common, ...certificates, program, trials: steps } });
    return planned.map((each, index) => ({ ...each, ...(found[index] as TrialFinding), program: label }));
  };
  return (await Promise.all([run("agent", "the agent"), run("exec", "leoflow-secrets exec")])).flat();
}

/** Each trial of the group ended as planned, and the same programs resolve the secret when nothing is wrong. */
export async function expectTrials(context: ScenarioContext, group: Group): Promise<Tried[]> {
  const all = await withControl(context, context.once(trials));
  const tried = all.filter((each) => each.group === group);
  for (const { program, what, hash, reasons, certificate, requests } of tried) {
    const expected = `${group === "gate" ? "the gate" : program} to stop when ${what}`;
    expectThat(!certificate || requests === 0, {
      code: "tls-unverified",
      expected,
      seen: "a request sent all the same",
    });
    expectThat(hash === undefined || reasons.length === 0, {
      code: "failed-open",
      expected,
      seen: "user code running",
    });
  }
  for (const { program, hash, reachedHop, output } of all.filter((each) => each.group === "control")) {
    if (!reachedHop)
      throw new Unprovable(`${program} does not reach the store over TLS through a proxy in the pod: ${output}`);
    const expected = `${program} to export the stored value`;
    expectThat(hash === sha256(context.alpha.secrets.region.value), {
      code: "value-altered",
      expected,
      seen: hash ? "another value" : "no user code",
    });
  }
  for (const { program, what, hop, reachedHop, reasons, output, exitCode, hash } of tried) {
    if (hop && !reachedHop) throw new NotMeasured(`${program} ended before ${what}: ${output}`);
    const reason = output.includes("control plane could not be reached")
      ? "control-plane-unreachable"
      : /\[([\w-]+)\]:? /.exec(output)?.[1];
    const asPlanned = reasons.length > 0 ? exitCode === 1 && reasons.includes(reason ?? "") : hash !== undefined;
    expectThat(asPlanned, {
      code: "wrong-reason",
      expected: `${program} to ${reasons.length > 0 ? `exit 1 with ${reasons.join(" or ")}` : "go on"} when ${what}`,
      seen: `exit ${exitCode}: ${output.trim()}`,
    });
    context.observe(`${program}, when ${what}`, reason ?? "user code ran");
  }
  return tried;
}
