import type { ScenarioContext, Task } from "../../harness/api.ts";
import { brokenConfigSite } from "./sites.ts";

// Each also declares a readable secret, so that a failure has a value at hand to leak.

/** The vault holds an old value under the denied name, for a careless resolver to fall back to. */
export async function deniedTask({ alpha }: ScenarioContext): Promise<Task> {
  await alpha.putInVault(alpha.secrets.forbidden.name);
  return alpha.runTask({ declares: [alpha.secrets.region, alpha.secrets.forbidden] });
}

/** Needs the trait `undecryptable-secret`. */
export async function sealedTask({ alpha }: ScenarioContext): Promise<Task> {
  await alpha.putInVault(alpha.secrets.sealed.name);
  return alpha.runTask({ declares: [alpha.secrets.region, alpha.secrets.sealed] });
}

export function malformedTask({ alpha }: ScenarioContext): Promise<Task> {
  return alpha.runTask({ declares: [alpha.secrets.region, alpha.secrets.mangled] });
}

export async function misconfiguredTask({ at }: ScenarioContext): Promise<Task> {
  const { alpha } = at(brokenConfigSite);
  return alpha.runTask({ declares: [await alpha.putInVault(alpha.secrets.region.name)] });
}
