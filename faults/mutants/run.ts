import { createHash } from "node:crypto";
import { join } from "node:path";
import type { ClusterDriver } from "../../harness/interfaces/cluster.ts";
import { connectIdentities } from "../../harness/run/connect.ts";
import type { Selection } from "../../harness/run/selection.ts";
import { openSession } from "../../harness/run/session.ts";
import { exitCodes } from "../../harness/run/verdict.ts";
import type { Scenario } from "../../harness/scenario/scenario.ts";
import { SetupError } from "../../support/setup-error.ts";
import type { Fault } from "../fault.ts";
import { planOf, runInSharedLab } from "../sensitivity/lab-run.ts";
import { chartMutants } from "./chart-mutants.ts";
import type { Mutant } from "./mutant.ts";
import { sourceMutations } from "./source-mutants.ts";

export interface MutantOptions {
  readonly seed: string;
  readonly count: number;
  /** Only the mutants whose description has this text. */
  readonly match: string;
  readonly targets: readonly string[];
  /** The default run's. */
  readonly selection: Selection;
  readonly reportDir: string;
}

export const mutantTargets = ["chart", "runtime"];
const leastRate = 0.95;

/** Tries `count` mutants in the order that the seed gives, prints each, and gives the exit code. */
export async function runMutants(
  driver: ClusterDriver,
  { seed, count, match, targets, selection, reportDir }: MutantOptions,
): Promise<number> {
  process.setMaxListeners(0);
  const { run } = openSession(4 * 3_600_000, () => {});
  const [connected] = await connectIdentities(await planOf(driver, [selection], reportDir), run);
  const pool = [
    ...(targets.includes("chart") && connected ? await chartMutants(connected.setup) : []),
    ...(targets.includes("runtime") ? await runtimeMutants(driver, selection, reportDir) : []),
  ].filter(({ what }) => what.includes(match));
  const rank = ({ what }: Mutant): string => createHash("sha256").update(`${seed} ${what}`).digest("hex");

  const survivors: string[] = [];
  let tried = 0;
  for (const mutant of pool.toSorted((a, b) => rank(a).localeCompare(rank(b)))) {
    if (tried === count) break;
    const outcome = await mutant.run();
    run.signal.throwIfAborted();
    if (outcome === "invalid") continue;
    tried++;
    if (!outcome.caughtBy) survivors.push(mutant.what);
    console.log(
      `${outcome.caughtBy ? "caught  " : "SURVIVED"} ${mutant.what}${outcome.caughtBy ? ` (${outcome.caughtBy})` : ""}`,
    );
  }
  if (tried === 0) throw new SetupError(`no valid mutant's description has "${match}"`);
  const rate = 1 - survivors.length / tried;
  console.log(["", "Survivors:", ...survivors.map((what) => `  ${what}`)].join("\n"));
  console.log(
    `${tried - survivors.length} of ${tried} mutants caught (${(rate * 100).toFixed(1)}%), drawn from ${pool.length} with the seed ${seed}`,
  );
  return rate >= leastRate ? exitCodes.passed : exitCodes.claimFailed;
}

/** Each gets an image and a default run of its own. A few quick scenarios go first, and catch most. */
async function runtimeMutants(driver: ClusterDriver, selection: Selection, reportDir: string): Promise<Mutant[]> {
  const firstRed = async (scenarios: readonly Scenario[], fault?: Fault): Promise<string | undefined> => {
    const { report } = await runInSharedLab(driver, [{ ...selection, scenarios }], join(reportDir, "mutant"), fault);
    // With no mutant, a claim that is only skipped would let its mutants pass for survivors.
    const red = report.scenarios.find(({ status }) => (fault ? status === "fail" : status !== "pass"));
    return red && `${red.id}, ${red.diagnosis?.code ?? red.reason}`;
  };
  const red = await firstRed(selection.scenarios);
  if (red) throw new SetupError(`the runtime fails with no mutant: ${red}`);
  const quick = selection.scenarios.filter(({ id }) =>
    /variable-arrives|stale-or-misplaced|required-miss|dead-attempt-(reads|is)|vault-decrypt/.test(id),
  );
  return sourceMutations().map(({ what, result }) => ({
    what,
    async run() {
      const fault: Fault = { name: "mutant", defect: what, caughtBy: [], code: "claim-not-met", runtime: [result] };
      return { caughtBy: (await firstRed(quick, fault)) ?? (await firstRed(selection.scenarios, fault)) };
    },
  }));
}
