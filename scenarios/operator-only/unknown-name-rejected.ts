import {
  asControl,
  type Declaration,
  defineScenario,
  expectAccepted,
  expectRejected,
  type Tenant,
} from "../../harness/api.ts";
import { noBackendSite } from "../shared/sites.ts";

export const unknownNameRejected = defineScenario({
  id: "operator-only/unknown-name-rejected",
  claim: "Registration rejects a name that neither the vault holds nor a backend covers",
  sites: [noBackendSite],
  async run(context) {
    const { alpha, beta } = context.at(noBackendSite);
    const name = context.uniqueName();
    const expectUnknown = async (tenant: Tenant, declared: Declaration, what: string): Promise<void> =>
      expectRejected(
        await tenant.register({ declares: [declared] }),
        `a ${declared.kind} ${what}`,
        400,
        `declares unknown ${declared.kind}`,
      );

    if (context.offers("tenants")) await Promise.all([beta.putInVault(name), beta.putConnectionInVault(name)]);
    for (const kind of ["variable", "connection"] as const) {
      await expectUnknown(alpha, { kind, name }, "that its own vault lacks");
      if (context.offers("vault-only-marker"))
        await expectUnknown(context.alpha, { kind, name, vaultOnly: true }, "that is vault-only, and not in the vault");
    }
    await asControl(async () =>
      expectAccepted(
        await alpha.register({ declares: [await alpha.putInVault(name)] }),
        "the same variable, once in the vault,",
      ),
    );
    await expectUnknown(alpha, { kind: "connection", name }, "whose name the vault has for a variable");
  },
});
