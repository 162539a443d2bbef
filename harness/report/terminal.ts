import { styleText } from "node:util";
import { some } from "../../support/some.ts";
import { accessOf, describeCell } from "./access.ts";
import { auditListsOf, datedFactsOf } from "./facts.ts";
import { fixStepsOf } from "./fix-steps.ts";
import { variantsOf } from "./overview.ts";
import type { Diagnosis, Report, ScenarioResult } from "./report.ts";
import { causesOf, effectsOf, headline, labelOf, notRunLines, printable, seconds, tally } from "./wording.ts";

const colourOfStatus = { pass: "green", fail: "red", skip: "yellow", error: "magenta" } as const;
const colourOfResult = { success: "green", failure: "red", partial: "yellow", error: "magenta" } as const;

export function resultLine(result: ScenarioResult): string {
  const { status, durationMs, diagnosis, reason, expectation, blockedBy } = result;
  const excuse = expectation && `${expectation.stale ? "stale expectation" : "expected"}: ${expectation.reason}`;
  const cause = blockedBy === undefined ? diagnosis?.code : `not proved, because of ${blockedBy}`;
  const word =
    blockedBy === undefined
      ? styleText(colourOfStatus[status], status.toUpperCase().padEnd(5))
      : styleText("yellow", "BLOCK");
  const notes = [seconds(durationMs), cause, reason, excuse].filter(Boolean).join("; ");
  return `${word} ${printable(`${labelOf(result)} (${notes})`)}`;
}

export function diagnosisLines({ code, summary, expected, seen, fix, otherCauses, chain }: Diagnosis): string[] {
  const field = (name: string, lines: readonly string[]): string[] =>
    lines.map((line, index) => `  ${(index === 0 ? name : "").padEnd(10)}${printable(line)}`);
  return [
    `${styleText(["red", "bold"], printable(code))}: ${printable(summary)}`,
    ...(chain ? [`  ${"chain".padEnd(10)}${chainLine(chain)}`] : []),
    ...field("expected", [expected]),
    ...field("seen", [seen]),
    ...field("or else", otherCauses),
    // Nothing shares a line with what is to be copied.
    ...fixStepsOf(fix).flatMap(({ note, snippet }) => [
      ...field("fix", [note || "as follows"]),
      ...field("", snippet?.split("\n") ?? []),
    ]),
  ];
}

const markOfState = {
  ok: ["green", "✓"],
  broken: ["red", "✗"],
  "not-reached": ["dim", "?"],
  "not-needed": ["dim", "-"],
} as const;

export function chainLine(chain: NonNullable<Diagnosis["chain"]>): string {
  return chain
    .map(({ link, state }) => styleText(markOfState[state][0], `${markOfState[state][1]} ${link}`))
    .join("  ");
}

export function closingLines(report: Report, reportDir?: string): string[] {
  const causes = causesOf(report).flatMap((cause) => [
    ...variantsOf(cause).flatMap(({ diagnosis }) => ["", ...diagnosisLines(diagnosis)]),
    ...effectsOf(cause).map(({ title, results }) => `  ${title}: ${printable(some(results.map(labelOf)))}`),
  ]);
  const access = report.identities.flatMap((identity) => {
    const { surprises = [] } = accessOf(report, identity) ?? {};
    return surprises.length > 0
      ? printable(`Tenants [${identity}]: ${some(surprises.map(describeCell), 3, "; ")}`)
      : [];
  });
  const stale = report.scenarios.filter(({ expectation }) => expectation?.stale).map(labelOf);
  return [
    ...auditListsOf(report).flatMap(([title, lines]) => [
      "",
      `${title}:`,
      ...lines.map((line) => `  ${printable(line)}`),
    ]),
    ...causes,
    "",
    ...access,
    ...(stale.length > 0 ? [`These now pass, so their --expect entries are stale: ${stale.join(", ")}`] : []),
    ...(report.error === undefined ? [] : [`error: ${printable(report.error)}`]),
    styleText(["bold", colourOfResult[report.result]], printable(headline(report))),
    tally(report),
    ...notRunLines(report).map(printable),
    styleText(
      "dim",
      printable(
        datedFactsOf(report)
          .map((fact) => fact.join(" "))
          .join(", "),
      ),
    ),
    ...(reportDir === undefined ? [] : [`Reports: ${printable(reportDir)}`]),
  ];
}
