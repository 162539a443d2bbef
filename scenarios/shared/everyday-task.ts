import {
  asControl,
  controlPlaneTokenPath,
  defaultTokenPath,
  expectResolved,
  type ScenarioContext,
  type Secret,
  type Step,
  type Task,
} from "../../harness/api.ts";

type EverydaySteps = Record<"defaultToken" | "controlPlaneToken" | "cloudToken", Step<"token">> & {
  stockChain: Step<"who-am-i">;
  tripwire: Step<"read-secret">;
  processes: Step<"processes">;
};

export interface EverydayTask {
  readonly task: Task<EverydaySteps>;
  /** In the vault alone. */
  readonly fallback: Secret;
  /** In the vault, and together longer than one read of a pipe. */
  readonly large: readonly Secret[];
  /** In the vault, and not declared. One has a declared name, and the other kind. */
  readonly undeclaredInVault: readonly Secret[];
}

/** Alpha's ordinary task. Many claims read it, and most denials use it as their control. */
export async function everydayTask({ alpha, identity, uniqueName }: ScenarioContext): Promise<EverydayTask> {
  const { warehouse, queue, region, shadowed, undeclared, forbidden } = alpha.secrets;
  const name = uniqueName();
  const [fallback, undeclaredInVault, large] = await Promise.all([
    alpha.putInVault(name),
    Promise.all([alpha.putInVault(), alpha.putConnectionInVault(name)]),
    Promise.all(
      ["🙂", "☃🙂", "☃"].map((text) => alpha.putInVault(uniqueName(), text.repeat(60_000 / Buffer.byteLength(text)))),
    ),
    alpha.putInVault(shadowed.name),
  ]);
  const task = await alpha.runTask<EverydaySteps>({
    declares: [warehouse, queue, region, shadowed, fallback, ...large],
    alsoLookFor: [undeclared, ...undeclaredInVault],
    probe: {
      stockChain: { do: "who-am-i", ...alpha.cloudTarget },
      tripwire: {
        do: "read-secret",
        ...alpha.cloudTarget,
        secretId: alpha.cloud.locate(forbidden.kind, forbidden.name),
        hash: false,
      },
      defaultToken: { do: "token", source: { path: defaultTokenPath } },
      controlPlaneToken: { do: "token", source: { path: controlPlaneTokenPath } },
      cloudToken: { do: "token", source: { audience: identity.tokenAudience ?? "" } },
      processes: { do: "processes", text: "leoflow-resolver" },
    },
  });
  return { task, fallback, large, undeclaredInVault };
}

/** The control of a denial: the same tenant, image and command resolve a secret that they may read. */
async function expectEverydayTaskWorks(context: ScenarioContext): Promise<void> {
  const { task } = await context.once(everydayTask);
  expectResolved(task, context.alpha.secrets.region);
}

/** Runs `action` beside that control, and gives its result only if the control holds. */
export async function withControl<T>(context: ScenarioContext, action: Promise<T>): Promise<T> {
  const [control, outcome] = await Promise.allSettled([asControl(() => expectEverydayTaskWorks(context)), action]);
  if (control.status === "rejected") throw control.reason;
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}
