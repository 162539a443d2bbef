// A task's own list of a kind, be it empty, replaces its DAG's. The agent asks for what the task's spec then declares.
import { type Declaration, expectSeen, type ScenarioContext } from "../../harness/api.ts";
import { agentApiOf, playAgent } from "./played-agent.ts";

type Lists = Record<"listed" | "inSpec", readonly Declaration[]>;

async function ownLists(context: ScenarioContext): Promise<Lists[]> {
  const { alpha } = context;
  const { region, warehouse, undeclared, queue } = alpha.secrets;
  const dagOnly = [undeclared, queue].map(({ kind, name }) => ({ kind, name }));
  const ofVariables = [
    { ...region, required: true },
    { ...(await alpha.putInVault()), vaultOnly: true },
  ];
  const ofConnections = [
    { ...warehouse, required: true },
    { ...(await alpha.putConnectionInVault()), vaultOnly: true },
  ];
  using api = await agentApiOf(context);
  const lists: Lists[] = [];
  for (const listed of [ofVariables, ofConnections]) {
    const { running, jwt } = await playAgent(context, context, api, { declares: listed, dagOnly });
    lists.push({ listed, inSpec: (await api.call("task-spec", jwt)).declared ?? [] });
    await running.abandon();
  }
  return lists;
}

/** `describe` gives what must be kept of a declaration, or nothing. A subject whose specs cannot be read is not tried. */
export async function expectOwnListsKeep(
  context: ScenarioContext,
  code: Parameters<typeof expectSeen>[1]["code"],
  describe: (declaration: Declaration) => string | false | undefined,
): Promise<void> {
  if (!context.offers("agent-api")) return;
  const words = (list: readonly Declaration[]): string =>
    list
      .flatMap((it) => describe(it) || [])
      .toSorted()
      .join(", ") || "none";
  for (const { listed, inSpec } of await context.once(ownLists)) {
    const expected = `the spec of a task with lists of its own to have ${words(listed)}`;
    expectSeen(words(inSpec) === words(listed), { code, expected, seen: words(inSpec) });
  }
}
