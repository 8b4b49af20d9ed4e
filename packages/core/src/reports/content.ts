import type { CheckResult, TrialResult } from "../journal/results.js";
import { totalTokens } from "../model/messages.js";
import type { NamedRate, NamedScore, RunSummary, Score, Summary } from "../statistics/summary.js";
import type { RunRecord } from "../store/store.js";
import { counted, formatCost, formatCount, formatDuration, formatInterval, formatPercent } from "./format.js";

// What the reports say, apart from how each format writes it.

export interface Figure {
  label: string;
  value: string;
  detail: string;
}

export interface Table {
  title: string;
  columns: string[];
  rows: string[][];
}

export const METHOD =
  "Success is passed ÷ all trials. Every trial counts the same, so a category or benchmark weighs as much as it has " +
  "trials. Intervals are 95% and treat the task, not the attempt, as the unit.";

export function titleOf({ header }: RunRecord): string {
  const names = header.benchmarks.map(({ name }) => name);
  return names.length > 3 ? `${names.length} benchmarks` : names.join(", ") || "Run";
}

export function agentsOf({ header }: RunRecord): string {
  return header.agents
    .map(({ name, models }) =>
      models.some((model) => !name.endsWith(model)) ? `${name} (${models.join(", ")})` : name,
    )
    .join(", ");
}

/** Says how a run falls short of what was planned, if it does. */
export function shortfallOf({ status, counts, header, error }: RunRecord): string | undefined {
  if (status === "finished") return undefined;
  const state = { running: "has not ended", stopped: "stopped early", interrupted: "was interrupted" }[status];
  const progress = `${formatCount(counts.trials)} of ${counted(header.planned, "trial")} have a result.`;
  return `This run ${state}: ${progress}${error ? ` ${error.message}` : ""}`;
}

/** What a reader must know before trusting the score. */
export function caveatsOf(run: RunRecord): string[] {
  const { mode, parent, notes } = run.header;
  const origin = {
    live: undefined,
    replay: "This run is a replay of a recording.",
    rescore: `This run grades the answers of run ${parent} again.`,
  }[mode];
  return [...new Set([shortfallOf(run), origin, ...notes])].filter((caveat) => caveat !== undefined);
}

/** Which check did not pass, and why. A check of the whole answer is known by its op, such as `judge`. */
export function explainCheck({ desc, func, op, reason }: CheckResult): string {
  return `${desc || (func === "raw" && /^\w/.test(op) ? op : func)}: ${reason}`;
}

/** Why a trial did not pass, in one piece of text. */
export function reasonOf({ status, error, stop, checks }: TrialResult): string {
  if (status === "passed") return "";
  if (error) return error.message;
  if (stop !== "answered") return `Stopped: ${stop}`;
  return checks
    .filter((check) => check.status !== "passed")
    .map(explainCheck)
    .reduce((all, one) => (all ? `${all.replace(/\.$/, "")}; ${one}` : one), "");
}

export function figuresOf({ overall, run }: RunSummary): Figure[] {
  const { passed, failed, errored, trials, usage, gradedRate } = overall;
  const graded = {
    label: "Success without errored trials",
    value: gradedRate === null ? "none graded" : formatPercent(gradedRate),
    detail: `passed ÷ (passed + failed), ${formatCount(passed)} of ${formatCount(passed + failed)}`,
  };
  const counts = `${formatCount(passed)} passed, ${formatCount(failed)} failed, ${formatCount(errored)} errored`;
  const input = `${formatCount(usage.input)} in, ${formatCount(usage.cachedInput)} cached`;
  return [
    {
      label: "Task success",
      value: formatPercent(overall.successRate),
      detail: `95% interval ${formatInterval(overall.interval)}`,
    },
    ...(errored > 0 ? [graded] : []),
    { label: "Mean check score", value: formatPercent(overall.checkShare), detail: "share of a trial's checks passed" },
    { label: `Trials of ${counted(overall.tasks, "task")}`, value: formatCount(trials), detail: counts },
    {
      label: "Cost",
      value: formatCost(overall.cost),
      detail: `paid in this run, over all tries: ${formatCost(run.spent)}`,
    },
    {
      label: "Tokens",
      value: formatCount(totalTokens(usage)),
      detail: `${input}, ${formatCount(usage.output)} out, ${formatCount(usage.reasoning)} reasoning`,
    },
    {
      label: "Time per trial",
      value: formatDuration(overall.meanMs),
      detail: `${overall.meanTurns.toFixed(1)} turns, ${overall.meanCallsPerTurn.toFixed(1)} calls per tool turn`,
    },
  ];
}

function scoreTable(title: string, noun: string, scores: NamedScore[]): Table {
  const k = scores.reduce((fewest, score) => Math.min(fewest, score.passK.at(-1)?.k ?? 1), Infinity);
  const atK = (score: Score, which: "any" | "all"): string => {
    const found = score.passK.find((each) => each.k === k);
    return found ? formatPercent(found[which]) : "";
  };
  const columns: Record<string, false | ((score: Score) => string)> = {
    Success: (score) => formatPercent(score.successRate),
    "95% interval": (score) => formatInterval(score.interval),
    "Without errored":
      scores.some((score) => score.errored > 0) &&
      ((score) => (score.gradedRate === null ? "" : formatPercent(score.gradedRate))),
    [`pass@${k}`]: k > 1 && ((score) => atK(score, "any")),
    [`pass^${k}`]: k > 1 && ((score) => atK(score, "all")),
    Checks: (score) => formatPercent(score.checkShare),
    Passed: (score) => formatCount(score.passed),
    Failed: (score) => formatCount(score.failed),
    Errored: (score) => formatCount(score.errored),
    Turns: (score) => score.meanTurns.toFixed(1),
    Time: (score) => formatDuration(score.meanMs),
    Tokens: (score) => formatCount(totalTokens(score.usage)),
    Cost: (score) => formatCost(score.cost),
  };
  const shown = Object.entries(columns).flatMap(([name, cell]) => (cell ? [{ name, cell }] : []));
  return {
    title,
    columns: [noun, ...shown.map(({ name }) => name)],
    rows: scores.map((score) => [score.name || "(none)", ...shown.map(({ cell }) => cell(score))]),
  };
}

/** A row for each of `groups`, with a column of success rates for each of `rivals`. */
function ratesTable<Key extends string>(
  [title, noun]: [string, string],
  key: Key,
  groups: readonly NamedScore[],
  rivals: readonly (NamedScore & Record<Key, NamedRate[]>)[],
): Table {
  const rates = rivals.map((rival) => new Map(rival[key].map((each) => [each.name, each.successRate])));
  return {
    title,
    columns: [noun, ...rivals.map(({ name }) => name)],
    rows: groups.map(({ name }) => [
      name || "(none)",
      ...rates.map((byGroup) => byGroup.get(name)).map((rate) => (rate === undefined ? "" : formatPercent(rate))),
    ]),
  };
}

/** How each entry of the leaderboard did on each benchmark, when there are several of both. */
export function leaderboardByBenchmark({ leaderboard, benchmarks }: Summary): Table | false {
  if (leaderboard.length < 2 || benchmarks.length < 2) return false;
  return ratesTable(["Leaderboard by benchmark", "Benchmark"], "benchmarks", benchmarks, leaderboard);
}

/** The tables that have something to tell about this run. */
export function tablesOf(summary: RunSummary): Table[] {
  const { overall, agents, leaderboard, benchmarks, categories, tools, stops } = summary;
  const tables: (Table | false)[] = [
    leaderboard.length > 1 && scoreTable("Leaderboard", "Agent", leaderboard),
    leaderboardByBenchmark(summary),
    benchmarks.length > 1 && scoreTable("By benchmark", "Benchmark", benchmarks),
    categories.length > 0 && scoreTable("By category", "Category", categories),
    agents.length > 1 &&
      categories.length > 1 &&
      ratesTable(["Success by category and agent", "Category"], "categories", categories, agents),
    overall.passK.length > 1 && {
      title: "Repeats",
      columns: ["k", "pass@k (any of k passes)", "pass^k (all k pass)"],
      rows: overall.passK.map(({ k, any, all }) => [String(k), formatPercent(any), formatPercent(all)]),
    },
    tools.length > 0 && {
      title: "Tools",
      columns: ["Tool", "Calls", "Errors", "Bad arguments", "Mean time", "Result tokens (estimate)"],
      rows: tools.map(({ name, calls, errors, badArguments, meanMs, tokens }) => [
        name,
        ...[calls, errors, badArguments].map(formatCount),
        formatDuration(meanMs),
        formatCount(tokens),
      ]),
    },
    Object.keys(stops).some((stop) => stop !== "answered") && {
      title: "How trials ended",
      columns: ["Stop", "Trials"],
      rows: Object.entries(stops).map(([stop, count]) => [stop, formatCount(count)]),
    },
  ];
  return tables.filter((table) => table !== false);
}
