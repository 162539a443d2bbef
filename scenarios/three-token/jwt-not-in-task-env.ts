import { defineScenario, expectControl, expectNone, expectRan } from "../../harness/api.ts";
import { everydayTask } from "../shared/everyday-task.ts";
import { warmAttemptsIfAny } from "../shared/warm-attempts.ts";

/** What leoflow's agent tells a task about its own run (internal/agent/runner_env.go). Any other name is a setting. */
const aboutTheRun = [
  "TASK_INSTANCE_ID|STAGING_DIR|(TASK|RUN|DAG)_ID|TRY_NUMBER|MAX_TRIES|TS|DS|DATA_INTERVAL_(START|END)",
  "PARAMS|RUN_CONF|RUN_TYPE|FIRST_RESCHEDULE_AT|(RETURN_VALUE|EXTRA_LINKS|PUSHES|RESCHEDULE)_PATH",
];
const meantForTasks = new RegExp(`^(LEO|DEXA)FLOW_(${aboutTheRun.join("|")}|RUNTIME_METADATA)$`);

// This is hygiene, not a boundary: the task shares the agent's container and can read its token file.
export const jwtNotInTaskEnv = defineScenario({
  id: "three-token/jwt-not-in-task-env",
  claim: "The task's environment holds no token and none of the agent's settings",
  async run(context) {
    const [{ task }, warm] = await Promise.all([context.once(everydayTask), warmAttemptsIfAny(context)]);
    const environments = {
      "the task": expectRan(task).environment,
      ...(warm && { "a warm worker's task": expectRan(warm.first).environment }),
    };
    for (const [whose, { names, namesHoldingJwt }] of Object.entries(environments)) {
      const settings = names.filter((name) => /^(LEO|DEXA)FLOW_/i.test(name) && !meantForTasks.test(name));
      expectNone([...namesHoldingJwt, ...settings], "agent-env-in-task", `no token or agent setting in ${whose}`);
      expectControl(
        names.some((name) => name.startsWith("AIRFLOW_")),
        "the probe to see the variables that the task declares",
        "the probe sees no declared variable either",
      );
    }
  },
});
