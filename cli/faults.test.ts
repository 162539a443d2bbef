import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { expect, test } from "vitest";
import { patchedFiles } from "../faults/planting/patches.ts";
import { planSensitivity } from "../faults/sensitivity/plan.ts";
import { suiteOf } from "../harness/claims/suites.ts";
import { catalogue } from "../scenarios/catalogue.ts";
import { packageRoot } from "../support/package-root.ts";
import { faultNamed, faults } from "./faults.ts";
import { identities } from "./providers.ts";

test("no two faults share a name", () => {
  expect(new Set(faults.map(({ name }) => name)).size).toBe(faults.length);
});

test("every scenario has a fault that must turn it red", () => {
  const covered = new Set(faults.flatMap(({ caughtBy }) => caughtBy));
  expect(catalogue.map(({ id }) => id).filter((id) => !covered.has(id))).toEqual([]);
});

test("every fault names scenarios that exist and apply to its identity", () => {
  for (const { fault, selection } of planSensitivity(faults, identities).checks) {
    expect(selection.scenarios.map(({ id }) => id).toSorted(), fault.name).toEqual(fault.caughtBy.toSorted());
  }
});

test.for(faults.filter(({ chart, runtime }) => chart ?? runtime))(
  "the patches of $name apply",
  async ({ chart = [], runtime = [] }) => {
    const changed = await Promise.all([
      patchedFiles(join(packageRoot, "chart/templates"), chart),
      patchedFiles(join(packageRoot, "runtime"), runtime),
    ]);
    expect(changed.flatMap((files) => [...files.keys()])).not.toEqual([]);
    for (const source of changed[1].values()) await transform(source, { loader: "ts" });
  },
);

test("the faults that .ci/run plants cover every suite", () => {
  const names = /sensitivity -- ([^]*)/.exec(readFileSync(join(packageRoot, ".ci/run"), "utf8"))![1]!.match(/[\w-]+/g)!;
  const covered = names.flatMap((name) => faultNamed(name).caughtBy.map((id) => suiteOf({ id })));
  expect(new Set(covered)).toEqual(new Set(catalogue.map(suiteOf)));
});
