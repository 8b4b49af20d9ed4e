import type { Comparison, UnpairedTask } from "@alidade/core";
import { counted, formatPercent } from "@alidade/core/reports";

import { labelled, paragraph, sections, table } from "./layout.js";
import type { Screen } from "./output.js";
import { oneLine, printable } from "./text.js";

const LEFT_OUT: Record<UnpairedTask["reason"], string> = {
  errored: "errored in one of the runs",
  "only-in-a": "only in a",
  "only-in-b": "only in b",
};

function points(fraction: number): string {
  return (fraction * 100).toLocaleString("en-US", {
    signDisplay: "exceptZero",
    minimumFractionDigits: 1,
    maximumFractionDigits: 1,
  });
}

export function describeComparison(comparison: Comparison, screen: Screen): string {
  const { verdict, delta, interval, rates, paired, differences } = comparison;
  const { paint } = screen;
  const conclusion = {
    better: `${paint.green("better")}: b beats a by more than noise`,
    worse: `${paint.red("worse")}: b trails a by more than noise`,
    inconclusive: `${paint.yellow("inconclusive")}: ${paired > 0 ? "the interval includes zero" : "no task was graded in both runs"}`,
  }[verdict];
  const leftOut = Object.entries(LEFT_OUT).flatMap(([reason, words]) => {
    const tasks = comparison.unpaired.filter((task) => task.reason === reason).length;
    return tasks > 0 ? [`${tasks} ${words}`] : [];
  });
  return sections(
    flippedTable(comparison, screen),
    differences.length > 0 && [
      paint.dim("What differed"),
      ...differences.map((sentence) => paragraph(printable(sentence), screen, 2)),
    ],
    labelled(
      [
        ["Run a", `${comparison.a}  ${formatPercent(rates.a)}`],
        ["Run b", `${comparison.b}  ${formatPercent(rates.b)}`],
        ["Paired", [counted(paired, "task"), ...leftOut].join("; ")],
        ["Change", `${points(delta)} points; 95% interval ${points(interval[0])} to ${points(interval[1])}`],
        ["Verdict", conclusion],
      ],
      screen,
    ),
  );
}

function flippedTable({ flipped }: Comparison, screen: Screen): string[] {
  if (flipped.length === 0) return [];
  const { paint } = screen;
  const namesBenchmarks = new Set(flipped.map(({ benchmark }) => benchmark)).size > 1;
  const rows = flipped.map(({ task, benchmark, a, b }) => [
    `${b > a ? paint.green("▲") : paint.red("▼")} ${oneLine(namesBenchmarks ? `${task} (${benchmark})` : task)}`,
    formatPercent(a),
    formatPercent(b),
  ]);
  return table(rows, screen, { header: ["Flipped", "a", "b"], alignRight: [1, 2] });
}
