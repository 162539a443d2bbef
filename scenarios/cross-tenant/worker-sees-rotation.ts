import { defineScenario, expectResolved } from "../../harness/api.ts";
import { warmAttempts } from "../shared/warm-attempts.ts";

export const workerSeesRotation = defineScenario({
  id: "cross-tenant/worker-sees-rotation",
  claim: "A value that changes in the store reaches a warm worker's next attempt",
  requires: ["tenants", "runtime-metadata"],
  async run({ once }) {
    const { first, second, rotated } = await once(warmAttempts);
    for (const secret of rotated[0]) expectResolved(first, secret);
    for (const secret of rotated[1]) expectResolved(second, secret, "stale-value");
  },
});
