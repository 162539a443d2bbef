import {
  asControl,
  defineScenario,
  describeAnswer,
  expectControl,
  expectRan,
  expectResolved,
  expectSeen,
  expectUnset,
  type ScenarioContext,
  type SecretName,
} from "../../harness/api.ts";
import { everydayTask } from "../shared/everyday-task.ts";
import { agentApiOf, playAgent } from "../shared/played-agent.ts";
import { deniedTask } from "../shared/stopped-tasks.ts";

export const undeclaredNeverRequested = defineScenario({
  id: "keyless/undeclared-never-requested",
  claim: "A name that the task does not declare is neither requested nor exported",
  async run(context) {
    const { once, alpha } = context;
    const [{ task, undeclaredInVault }, tripped] = await Promise.all([
      once(everydayTask),
      asControl(() => once(deniedTask)),
    ]);
    expectResolved(task, alpha.secrets.region);

    // The tripwire lies under the same prefix. Had it been requested, the denial would have stopped the task.
    const { tripwire } = expectRan(task);
    expectSeen(tripwire.outcome === "denied", {
      code: "permission-too-wide",
      expected: "the tripwire secret to be denied",
      seen: describeAnswer(tripwire),
    });
    expectUnset(task, alpha.secrets.undeclared, "undeclared-secret-exported");
    expectUnset(task, undeclaredInVault, "undeclared-secret-exported");
    expectControl(
      !tripped.userCodeStarted,
      "a task that does request the tripwire to stop",
      "a task that does request the tripwire runs all the same",
    );
    if (context.offers("agent-api")) await expectOwnListsCount(context);
  },
});

/** A task's own list of a kind, be it empty, replaces its DAG's. The agent asks for what its spec declares. */
async function expectOwnListsCount(context: ScenarioContext): Promise<void> {
  const { region, warehouse, undeclared, queue } = context.alpha.secrets;
  const namesOf = (secrets: readonly SecretName[]): string =>
    secrets
      .map(({ name }) => name)
      .toSorted()
      .join(", ") || "no name";
  const dagOnly = [undeclared, queue].map(({ kind, name }) => ({ kind, name }));
  using api = await agentApiOf(context);
  for (const declares of [[region], [warehouse]]) {
    const { running, jwt } = await playAgent(context, context, api, { declares, dagOnly });
    const { declared = [] } = await api.call("task-spec", jwt);
    await running.abandon();
    expectSeen(namesOf(declared) === namesOf(declares), {
      code: "undeclared-secret-exported",
      expected: `a task that lists only ${namesOf(declares)} of its DAG's names to be given that alone`,
      seen: namesOf(declared),
    });
  }
}
