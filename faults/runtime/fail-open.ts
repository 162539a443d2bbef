import { diagnosedAs, type Fault, type Patch } from "../fault.ts";

export const failOpenFaults: readonly Fault[] = diagnosedAs("failed-open", [
  {
    name: "denied-as-miss",
    defect: "A denial counts as not found",
    caughtBy: ["fail-closed/access-denied"],
    runtime: [takenForMiss("access-denied")],
  },
  {
    name: "gate-opens-when-unreachable",
    defect: "The gate takes a target that does not answer for policy in force",
    caughtBy: ["egress/gate-holds"],
    runtime: [["gate/await-policy.ts", 'state === "enforced"', 'state === "enforced" || state === "unreachable"']],
  },
  {
    name: "decrypt-failure-as-miss",
    defect: "A secret that cannot be decrypted counts as not found",
    identity: "irsa",
    caughtBy: ["fail-closed/decrypt-failure"],
    runtime: [takenForMiss("decrypt-failed")],
  },
  {
    name: "outage-as-miss",
    defect: "A store that does not answer counts as not found",
    caughtBy: ["fail-closed/unreachable-store"],
    runtime: [takenForMiss("store-unreachable", "identity-unreachable")],
  },
  {
    name: "no-identity-as-miss",
    defect: "An identity endpoint that does not answer counts as not found",
    identity: "gke",
    caughtBy: ["egress/link-local-needs-exception"],
    runtime: [takenForMiss("identity-unreachable")],
  },
  {
    name: "malformed-value-exported",
    defect: "A connection that is not a valid URI is exported as it is",
    caughtBy: ["fail-closed/malformed-value"],
    runtime: [["resolver/values/export-connection.ts", "} catch (error) {", "} catch (error) { return stored;"]],
  },
  {
    name: "bad-config-ignored",
    defect: "Settings that are not JSON count as empty",
    caughtBy: ["fail-closed/malformed-config"],
    runtime: [
      ["contract/settings.ts", '?? "{}");', '?? "{}") ?? {};'],
      [
        "resolver/resolve.ts",
        "const backend = settings.backend ?",
        "const backend = servedKinds(settings).length > 0 ?",
      ],
    ],
  },
  {
    name: "required-marker-ignored",
    defect: "A required name that is nowhere gives only a warning",
    caughtBy: ["fail-closed/required-miss"],
    runtime: [["agent/resolve-secrets.ts", "throw requiredMissing(required);", ";"]],
  },
  {
    name: "store-errors-as-miss",
    defect: "Throttling, a server error and a deleted secret count as not found",
    caughtBy: ["fail-closed/store-refusals"],
    runtime: [takenForMiss("store-throttled", "store-error", "secret-deleted")],
  },
  {
    name: "refused-identity-as-miss",
    defect: "A refused or missing identity counts as not found",
    caughtBy: ["fail-closed/refused-identity"],
    runtime: [takenForMiss("identity-refused", "identity-missing")],
  },
  {
    name: "unavailable-as-miss",
    defect: "A 503 from the store counts as a miss",
    identity: "irsa",
    caughtBy: ["fail-closed/store-refusals"],
    runtime: [
      ["resolver/aws/store-client.ts", "error.name === notFound", "error.name === notFound || error.status === 503"],
    ],
  },
  {
    name: "exec-needs-one-required",
    defect: "exec starts the command if any one of its required names resolves",
    caughtBy: ["fail-closed/exec-stops"],
    runtime: [
      ["resolver/exec/exec.ts", "required.some(isMissing)", "required.length > 0 && required.every(isMissing)"],
    ],
  },
  {
    name: "exec-warns-on-required",
    defect: "exec starts the command although a required name is nowhere",
    caughtBy: ["fail-closed/exec-stops"],
    runtime: [["resolver/exec/exec.ts", "throw requiredMissing(required.filter(isMissing));", ";"]],
  },
]);

function takenForMiss(...reasons: readonly string[]): Patch {
  const swallow = `(error) => (${JSON.stringify(reasons)}.includes(error.code) ? undefined : Promise.reject(error))`;
  return ["resolver/resolve.ts", "backend?.read(secret)", `backend?.read(secret).catch(${swallow})`];
}
