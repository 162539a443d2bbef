import { defineScenario, expectStoppedBeforeUserCode } from "../../harness/api.ts";
import { withControl } from "../shared/everyday-task.ts";
import { brokenConfigSite } from "../shared/sites.ts";
import { misconfiguredTask } from "../shared/stopped-tasks.ts";

export const malformedConfig = defineScenario({
  id: "fail-closed/malformed-config",
  claim:
    "A task never starts when the backend's settings are malformed; it does not fall back to defaults or the vault",
  sites: [brokenConfigSite],
  async run(context) {
    expectStoppedBeforeUserCode(await withControl(context, context.once(misconfiguredTask)), "invalid-config");
  },
});
