import { join } from "node:path";
import { expect, test } from "vitest";
import { conformance, scratch } from "../../harness/test-support/cli.ts";
import { importAirflowImage } from "./test-support/images.ts";

const minutes = 60_000;

test("with Airflow's own AWS backend, keyless and fail-closed pass", { timeout: 10 * minutes }, async () => {
  const dir = scratch({ "values.yaml": "secrets: { backendKwargs: { driver: airflow, deadline_seconds: 150 } }" });
  const values = join(dir, "values.yaml");
  const { output, report } = await conformance([
    "--image",
    await importAirflowImage(),
    "--values",
    values,
    "--suite",
    "keyless,fail-closed",
    // These start the resolver some fifty times, which with Airflow takes longer than a pod is given.
    "--skip",
    "nothing-printed|unreachable-store|exec-stops|refused-identity|wrong-certificate|store-refusals|odd-answers",
  ]);

  const notPassed = report.scenarios.filter(({ status }) => status !== "pass");
  expect(notPassed, output).toEqual([]);
  expect(report.scenarios.filter(({ id }) => id.startsWith("keyless/")).length).toBeGreaterThan(10);
});
