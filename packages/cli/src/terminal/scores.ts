import { type NamedScore, type RunSummary, type Score, totalTokens } from "@alidade/core";
import {
  counted,
  formatCost,
  formatCount,
  formatInterval,
  formatPercent,
  leaderboardByBenchmark,
} from "@alidade/core/reports";

import { table } from "./layout.js";
import type { Screen } from "./output.js";
import { oneLine } from "./text.js";
import { paintStatus } from "./trials.js";

type Fact = readonly [label: string, text: string];

/** The run's overall figures, each with what it is a share of. */
export function headline({ overall, agents, run }: RunSummary, { paint }: Screen): Fact[] {
  const { trials, passed, failed, errored, gradedRate, usage } = overall;
  const share = (rate: number): string => formatPercent(rate).padEnd("99.9%".length);
  const counts = (["passed", "failed", "errored"] as const).map((status) =>
    overall[status] > 0 ? paintStatus(status, paint, `${overall[status]} ${status}`) : `0 ${status}`,
  );
  const whole =
    trials < run.header.planned
      ? `the ${counted(trials, "trial")} so far`
      : `${trials > 1 ? "all " : ""}${counted(trials, "trial")}`;
  const pooled = agents.length > 1 ? `, over ${agents.length} agents` : "";
  const facts: Fact[] = [
    ["Trials", counts.join(", ") + pooled],
    [
      "Score",
      `${paint.bold(share(overall.successRate))}  ${passed} of ${whole}; 95% interval ${formatInterval(overall.interval)}`,
    ],
  ];
  if (errored > 0 && gradedRate !== null) {
    facts.push(["Graded", `${share(gradedRate)}  ${passed} of the ${passed + failed} that did not error`]);
  }
  facts.push(["Checks", `${share(overall.checkShare)}  the mean share of a trial's checks that passed`]);
  const repeats = overall.passK.at(-1);
  if (repeats && repeats.k > 1) {
    const { k, any, all } = repeats;
    facts.push(
      [`pass@${k}`, `${share(any)}  of tasks pass in at least one of ${k} attempts`],
      [`pass^${k}`, `${share(all)}  of tasks pass in all ${k}`],
    );
  }
  const tokens = `${formatCount(usage.input + usage.cachedInput)} tokens in, ${formatCount(usage.output + usage.reasoning)} out`;
  facts.push(["Usage", `${tokens}; ${run.spent === null ? "cost unknown" : `${formatCost(run.spent)} spent`}`]);
  return facts;
}

/** A table for each way in which the run's trials differ. */
export function breakdowns(summary: RunSummary, screen: Screen): string[][] {
  const { benchmarks, categories, leaderboard } = summary;
  const crossed = leaderboardByBenchmark(summary);
  const ranked = leaderboard.map((score) => {
    const rank = leaderboard.findIndex(({ successRate }) => successRate === score.successRate) + 1;
    return { ...score, name: `${rank}. ${score.name}` };
  });
  return [
    scoreTable("Category", categories, screen),
    scoreTable("Benchmark", benchmarks, screen),
    scoreTable("Leaderboard", ranked, screen, [
      { title: "Tokens", cell: ({ usage }) => formatCount(totalTokens(usage)) },
      { title: "Cost", cell: ({ cost }) => formatCost(cost) },
    ]),
    crossed
      ? table(
          crossed.rows.map((row) => row.map((cell) => oneLine(cell))),
          screen,
          {
            header: crossed.columns.map((cell) => oneLine(cell)),
            alignRight: leaderboard.map((_, index) => index + 1),
          },
        )
      : [],
  ];
}

interface Column {
  title: string;
  cell: (score: Score) => string;
}

function scoreTable(title: string, scores: readonly NamedScore[], screen: Screen, more: Column[] = []): string[] {
  if (scores.length < 2) return [];
  const errorColumns: Column[] = [
    { title: "Errored", cell: ({ errored }) => String(errored) },
    { title: "Graded", cell: ({ gradedRate }) => (gradedRate === null ? "none" : formatPercent(gradedRate)) },
  ];
  const columns: Column[] = [
    { title: "Passed", cell: ({ passed, trials }) => `${passed}/${trials}` },
    { title: "Score", cell: ({ successRate }) => screen.paint.bold(formatPercent(successRate)) },
    { title: "95% interval", cell: ({ interval }) => formatInterval(interval) },
    ...(scores.some(({ errored }) => errored > 0) ? errorColumns : []),
    { title: "Checks", cell: ({ checkShare }) => formatPercent(checkShare) },
    ...more,
  ];
  return table(
    scores.map((score) => [oneLine(score.name) || "(none)", ...columns.map(({ cell }) => cell(score))]),
    screen,
    { header: [title, ...columns.map((column) => column.title)], alignRight: columns.map((_, index) => index + 1) },
  );
}
