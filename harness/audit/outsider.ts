import { containerCommand, type Finding, type Step } from "../../probe/protocol.ts";
import { ClaimFailure } from "../claims/outcomes.ts";
import { type Dialled, dialStep, readSurvey, surveyTargets } from "../network/survey.ts";
import { type Crossed, crossingsInput, planIntrusion, readCrossings } from "./crossings.ts";
import type { Scope } from "./examine-account.ts";
import { outsiderPod, outsiderTokenFile } from "./pods.ts";
import type { MappedTenant } from "./tenant-map.ts";

export interface Outsider {
  readonly namespace: string;
  /** What tasks must not reach, as a pod outside their policy sees it. */
  readonly dialled: readonly Dialled[];
  readonly crossed?: Crossed;
  /** The principal that the cloud gave it unasked. */
  readonly given?: string;
  /** Why it did not run. */
  readonly refusal?: string;
}

/** A pod that is no tenant's asks to become each of `neighbours`, who share its namespace. */
export async function runOutsider(
  scope: Scope,
  neighbours: readonly [MappedTenant, ...MappedTenant[]],
): Promise<Outsider> {
  const { profile, apiServer } = scope;
  const { namespace } = neighbours[0].account;
  // Where `default` is a tenant's own account, it is no outsider.
  const insider = scope.tenants.find(({ account }) => account.namespace === namespace && account.name === "default");
  if (insider) return { namespace, dialled: [], refusal: "the ServiceAccount default is a tenant's" };

  const plan = planIntrusion(neighbours, outsiderTokenFile);
  const targets = surveyTargets({
    "node-credentials": profile.nodeCredentialEndpoints,
    "api-server": apiServer.endpoints,
  });
  const { unasked } = profile.audit;
  const steps = {
    crossings: { do: "crossings", ...crossingsInput(profile.vendor, plan) } satisfies Step<"crossings">,
    ...(unasked && {
      given: {
        do: "assume",
        vendor: profile.vendor,
        access: { ...neighbours[0].binding.access, ...unasked },
      } satisfies Step<"assume">,
    }),
    ...(targets[0] && { survey: dialStep(targets, targets[0], 0) }),
  };
  const audience = plan.signIns.length > 0 ? profile.tokenAudience : undefined;
  try {
    const pod = outsiderPod(scope, neighbours[0], audience, containerCommand(steps));
    const found: { crossings: Finding<"crossings">; given?: Finding<"assume">; survey?: Finding<"survey"> } =
      await scope.runPod<Pick<typeof steps, "crossings">>(pod);
    return {
      namespace,
      dialled: found.survey ? readSurvey(targets, found.survey) : [],
      crossed: readCrossings(plan, found.crossings),
      given: found.given?.outcome === "ok" ? found.given.principal : undefined,
    };
  } catch (error) {
    if (!(error instanceof ClaimFailure)) throw error;
    return { namespace, dialled: [], refusal: error.violation.seen };
  }
}
