import {
  asControl,
  defineScenario,
  describeAnswer,
  expectControl,
  expectRan,
  expectResolved,
  expectSeen,
  expectUnset,
} from "../../harness/api.ts";
import { everydayTask } from "../shared/everyday-task.ts";
import { expectOwnListsKeep } from "../shared/own-lists.ts";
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
    for (const secret of undeclaredInVault) expectUnset(task, secret, "undeclared-secret-exported");
    expectControl(
      !tripped.userCodeStarted,
      "a task that does request the tripwire to stop",
      "a task that does request the tripwire runs all the same",
    );
    await expectOwnListsKeep(context, "undeclared-secret-exported", ({ kind, name }) => `${kind} ${name}`);
  },
});
