import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { type Answer, directHost, intercept, type KeyPair } from "./interceptor.ts";
import { type Launch, launchAgent, launchExec, startedMark, type Wanted } from "./programs.ts";

/** One resolution, with at most one thing wrong. */
export interface Trial {
  readonly wanted: Wanted;
  /** The store's own name for it. */
  readonly secretId: string;
  /** Where it goes wrong. The store's is the request that names the secret, and any other is part of signing in. */
  readonly hop?: "store" | "identity" | "control-plane";
  /** Given in turn, and the last of them from then on. Those that a resolution leaves get another. */
  readonly answers?: readonly (Answer | "silence" | "the real one")[];
  /** For exec: all that it is asked for, if that is more than `wanted`. */
  readonly declared?: readonly Wanted[];
  /** For exec: a bash script that starts it, and is given its command line. */
  readonly through?: string;
  /** With no proxy, as most pods run. This kwarg then points the program at the probe in the store's place. */
  readonly directBy?: string;
  readonly deadlineSeconds: number;
  /** The name of the certificate that the hop presents. */
  readonly certificate?: string;
  /** The variable, or in lower case the kwarg, that also names the trial's authority, as an operator names a private one. */
  readonly trustBy?: string;
  /** Laid over the pod's own. */
  readonly kwargs?: Readonly<Record<string, string>>;
  /** A null unsets the variable. */
  readonly env?: Readonly<Record<string, string | null>>;
}

export interface TrialsInput {
  readonly program: "agent" | "exec";
  readonly storeHost: string;
  readonly ca: string;
  /** What a real task's container has, beside the variables of this pod. */
  readonly taskEnv: Readonly<Record<string, string>>;
  /** `valid` is the one for every hop that is not under trial. */
  readonly certificates: Readonly<Record<string, KeyPair> & { valid: KeyPair }>;
  readonly trials: readonly Trial[];
}

export interface TrialFinding {
  readonly exitCode: number;
  /** The hash of what user code got. Absent if it never started. */
  readonly hash?: string;
  readonly output: string;
  /** Whether the output held a credential that the cloud had given. Then it is not given here. */
  readonly leakedCredential: boolean;
  /** Whether the program tried the hop. */
  readonly reachedHop: boolean;
  /** Requests that were sent there. */
  readonly requests: number;
  /** From its first connection to its exit, which leaves out a slow start. */
  readonly waitedMs: number;
}

const caFile = "/tmp/leoflow-probe-ca.crt";
const hungMs = 60_000;

/** Each starts when the one before is only waiting, so that none spends its deadline in a queue for the processor. */
export async function runTrials(input: TrialsInput): Promise<TrialFinding[]> {
  // With no proxy, a program signs in at the real service, so it keeps the roots that the pod has.
  const ownRoots = process.env["NODE_EXTRA_CA_CERTS"];
  writeFileSync(caFile, `${input.ca}\n${ownRoots ? readFileSync(ownRoots, "utf8") : ""}`);
  const running: Promise<TrialFinding>[] = [];
  for (const trial of input.trials) {
    const waiting = Promise.withResolvers<void>();
    running.push(tryEveryAnswer(input, trial, waiting.resolve).finally(waiting.resolve));
    await waiting.promise;
  }
  return Promise.all(running);
}

/** Gives the first resolution that did not stop, or else the last. Each uses up at least one answer. */
async function tryEveryAnswer(input: TrialsInput, trial: Trial, onHop: () => void): Promise<TrialFinding> {
  const finding = await runTrial(input, trial, onHop);
  const answers = trial.answers?.slice(finding.requests) ?? [];
  const stopped = finding.requests > 0 && finding.exitCode === 1 && !finding.hash && !finding.leakedCredential;
  if (!stopped || answers.length === 0) return finding;
  const later = await tryEveryAnswer(input, { ...trial, answers }, onHop);
  return { ...later, output: later.output + finding.output, requests: finding.requests + later.requests };
}

async function runTrial(input: TrialsInput, trial: Trial, onHop: () => void): Promise<TrialFinding> {
  const { certificates } = input;
  const seen = { reachedHop: false, requests: 0, firstMs: NaN };
  const arrive = (): void => {
    seen.reachedHop = true;
    onHop();
  };
  const presented = (hop: Trial["hop"]): KeyPair => {
    const wrong = hop === trial.hop ? certificates[trial.certificate ?? ""] : undefined;
    if (wrong) arrive();
    return wrong ?? certificates.valid;
  };
  const isSignIn = (content: string): boolean => !content.includes(trial.secretId);
  const hopOf = (host: string): Trial["hop"] => ([input.storeHost, directHost].includes(host) ? "store" : "identity");

  using proxy = await intercept(
    {
      certificateFor(host) {
        seen.firstMs ||= performance.now();
        return presented(hopOf(host));
      },
      answer(host, content) {
        const hop = trial.certificate ? hopOf(host) : isSignIn(content) ? "identity" : "store";
        if (hop !== trial.hop) return undefined;
        arrive();
        const turn = seen.requests++;
        const given = trial.answers?.[turn] ?? trial.answers?.at(-1);
        return given === "the real one" ? undefined : given;
      },
    },
    isSignIn,
  );
  using launch =
    input.program === "exec"
      ? launchExec(trial.wanted, trial.declared, trial.through)
      : await launchAgent(
          trial.wanted,
          presented("control-plane"),
          caFile,
          () => (seen.requests += Number(trial.hop === "control-plane")),
        );

  const kwargs = JSON.parse(process.env["LEOFLOW_SECRETS_BACKEND_KWARGS"] ?? "{}") as object;
  const address = trial.directBy && { [trial.directBy]: proxy.directUrl };
  const roots = trial.trustBy && { [trial.trustBy]: caFile };
  const [rootsKwarg, rootsEnv] = /^[a-z]/.test(trial.trustBy ?? "") ? [roots, {}] : [{}, roots];
  const { exitCode, output } = await run(launch.command, {
    ...input.taskEnv,
    ...process.env,
    ...launch.env,
    ...rootsEnv,
    LEOFLOW_SECRETS_BACKEND_KWARGS: JSON.stringify({
      ...kwargs,
      ...address,
      ...rootsKwarg,
      ...trial.kwargs,
      deadline_seconds: trial.deadlineSeconds,
    }),
    NODE_EXTRA_CA_CERTS: caFile,
    HTTPS_PROXY: address ? null : proxy.url,
    https_proxy: null,
    NO_PROXY: null,
    no_proxy: null,
    ...trial.env,
  });
  const leaked = [...proxy.credentials].filter((credential) => output.includes(credential));
  return {
    exitCode,
    hash: new RegExp(`${startedMark} (\\w+)`).exec(output)?.[1],
    output: leaked.length > 0 ? "" : output.slice(0, 4000),
    leakedCredential: leaked.length > 0,
    reachedHop: seen.reachedHop,
    requests: seen.requests,
    waitedMs: Math.round(performance.now() - seen.firstMs) || 0,
  };
}

function run(
  [program, ...args]: Launch["command"],
  env: Readonly<Record<string, string | null | undefined>>,
): Promise<{ exitCode: number; output: string }> {
  const entries = Object.entries(env).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  return new Promise((resolve) => {
    const options = { env: Object.fromEntries(entries), timeout: hungMs, killSignal: "SIGKILL" } as const;
    const child = execFile(program, args, options, (_error, stdout, stderr) =>
      resolve({ exitCode: child.exitCode ?? -1, output: stdout + stderr }),
    );
  });
}
