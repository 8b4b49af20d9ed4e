import { entryOf, groupBy } from "../collections.js";
import type { Counts, ToolTally } from "../journal/results.js";
import type { Usage } from "../model/messages.js";
import type { RunRecord, Store } from "../store/store.js";
import { type Attempts, type Interval, passAllK, passAtK, rateInterval, sumOf } from "./estimators.js";
import { keyOf, tallyTrial, type TaskTally, Totals, type Trials } from "./tally.js";

/** Rates are fractions. A mean over no trials is 0. */
export interface Score extends Counts {
  tasks: number;
  /** The headline: passed ÷ all trials. */
  successRate: number;
  /** 95%, with the task as the unit. */
  interval: Interval;
  /** Passed ÷ (passed + failed), to show beside it when any errored. Null when nothing was graded. */
  gradedRate: number | null;
  /** The mean, over all trials, of the share of checks that passed. */
  checkShare: number;
  /** pass@k and pass^k, for 1 ≤ `k` ≤ the fewest trials that a task has. The largest `k` is last. */
  passK: { k: number; any: number; all: number }[];
  meanTurns: number;
  /** Over the turns that called any tool. */
  meanCallsPerTurn: number;
  meanMs: number;
  /** Totals. */
  usage: Usage;
  /** Dollars for these results; null when a price is unknown. */
  cost: number | null;
}

export type NamedScore = Score & { name: string };

export interface NamedRate {
  name: string;
  successRate: number;
}

export type AgentScore = NamedScore & { categories: NamedRate[] };

export type Standing = NamedScore & { benchmarks: NamedRate[] };

/** `name` is `server.tool`; the tallies are totals. */
export type ToolSummary = ToolTally & { name: string; meanMs: number };

export interface Summary {
  overall: Score;
  /** In the run's order. */
  benchmarks: NamedScore[];
  /** By name. */
  categories: NamedScore[];
  /** Best first. */
  agents: AgentScore[];
  /**
   * Those who competed, best first; empty when nobody did. Agents that each have their own benchmarks are no rivals, so
   * then it ranks the models that `--model` gave them.
   */
  leaderboard: Standing[];
  /** Most called first. */
  tools: ToolSummary[];
  /** How many trials ended for each `stop` reason. */
  stops: Record<string, number>;
}

export interface RunSummary extends Summary {
  run: RunRecord;
}

const USUAL_KS = [1, 2, 3, 4, 5, 8, 10, 20, 50, 100];

function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

/** Several agents' trials of one task are no more independent than one agent's. */
function byTask(tallies: readonly TaskTally[]): readonly Attempts[] {
  if (tallies.every(({ agent }) => agent === tallies[0]?.agent)) return tallies;
  const tasks = new Map<string, Attempts>();
  for (const tally of tallies) {
    const attempts = entryOf(tasks, keyOf(tally.benchmark, tally.task), () => ({ passed: 0, trials: 0 }));
    attempts.passed += tally.passed;
    attempts.trials += tally.trials;
  }
  return [...tasks.values()];
}

function passKOf(tallies: readonly TaskTally[]): Score["passK"] {
  if (tallies.length === 0) return [];
  const largest = tallies.reduce((fewest, { trials }) => Math.min(fewest, trials), Infinity);
  return [...USUAL_KS.filter((k) => k < largest), largest].map((k) => ({
    k,
    any: sumOf(tallies, (tally) => passAtK(tally, k)) / tallies.length,
    all: sumOf(tallies, (tally) => passAllK(tally, k)) / tallies.length,
  }));
}

function scoreOf(totals: Totals, tallies: readonly TaskTally[]): Score {
  const { trials, passed, failed } = totals.counts;
  const tasks = byTask(tallies);
  return {
    ...totals.counts,
    tasks: tasks.length,
    successRate: ratio(passed, trials),
    interval: rateInterval(tasks),
    gradedRate: passed + failed === 0 ? null : passed / (passed + failed),
    checkShare: ratio(totals.checkShares, trials),
    passK: passKOf(tallies),
    meanTurns: ratio(totals.turns, trials),
    meanCallsPerTurn: ratio(totals.toolCalls, totals.toolTurns),
    meanMs: ratio(totals.ms, trials),
    usage: totals.usage,
    cost: totals.cost,
  };
}

function ratesBy(key: "category" | "benchmark", tallies: readonly TaskTally[] = []): NamedRate[] {
  return [...groupBy(tallies, (tally) => tally[key])].map(([name, members]) => ({
    name,
    successRate: sumOf(members, (tally) => tally.passed) / sumOf(members, (tally) => tally.trials),
  }));
}

function addTools(tools: Map<string, ToolTally>, more: Record<string, ToolTally>): void {
  for (const [name, tally] of Object.entries(more)) {
    const total = entryOf(tools, name, () => ({ calls: 0, errors: 0, badArguments: 0, ms: 0, tokens: 0 }));
    for (const key of Object.keys(total) as (keyof ToolTally)[]) total[key] += tally[key];
  }
}

/** A run of several models names its agents `agent@provider/model`. */
function splitLabel(label: string): { agent: string; model: string } {
  const [, agent = label, model = ""] = /^(.*?)@([^@/]+\/.*)$/s.exec(label) ?? [];
  return { agent, model };
}

type Member = Pick<TaskTally, "benchmark" | "category" | "agent">;

const GROUPINGS = {
  benchmark: ({ benchmark }: Member) => benchmark,
  category: ({ category }: Member) => category,
  agent: ({ agent }: Member) => agent,
  model: ({ agent }: Member) => splitLabel(agent).model,
};
type Grouping = keyof typeof GROUPINGS;

function rivalsIn(tallies: readonly TaskTally[]): Grouping {
  const agentsIn = (some: readonly TaskTally[]): number =>
    new Set(some.map(({ agent }) => splitLabel(agent).agent)).size;
  const isContested = [...groupBy(tallies, GROUPINGS.benchmark).values()].some((some) => agentsIn(some) > 1);
  return isContested || agentsIn(tallies) === 1 ? "agent" : "model";
}

const bestFirst = (a: Score, b: Score): number => b.successRate - a.successRate || b.checkShare - a.checkShare;

/** Reads the trials once, and keeps only a few counts for each task. */
export async function summarize(trials: Trials): Promise<Summary> {
  const overall = new Totals();
  const groupings = Object.keys(GROUPINGS) as Grouping[];
  const groups: Record<Grouping, Map<string, Totals>> = {
    benchmark: new Map(),
    category: new Map(),
    agent: new Map(),
    model: new Map(),
  };
  const tallies = new Map<string, TaskTally>();
  const tools = new Map<string, ToolTally>();
  const stops = new Map<string, number>();
  for await (const trial of trials) {
    overall.add(trial);
    for (const grouping of groupings)
      entryOf(groups[grouping], GROUPINGS[grouping](trial), () => new Totals()).add(trial);
    tallyTrial(tallies, trial);
    addTools(tools, trial.tools);
    stops.set(trial.stop, (stops.get(trial.stop) ?? 0) + 1);
  }

  const overallScore = scoreOf(overall, [...tallies.values()]);
  const scoresBy = (grouping: Grouping): NamedScore[] => {
    if (groups[grouping].size === 1) return [...groups[grouping].keys()].map((name) => ({ name, ...overallScore }));
    const members = groupBy(tallies.values(), GROUPINGS[grouping]);
    return [...groups[grouping]].map(([name, totals]) => ({ name, ...scoreOf(totals, members.get(name) ?? []) }));
  };
  const byAgent = groupBy(tallies.values(), GROUPINGS.agent);
  const rivals = rivalsIn([...tallies.values()]);
  const byRival = groupBy(tallies.values(), GROUPINGS[rivals]);
  return {
    overall: overallScore,
    benchmarks: scoresBy("benchmark"),
    categories: scoresBy("category").sort((a, b) => (a.name < b.name ? -1 : 1)),
    agents: scoresBy("agent")
      .map((score) => ({ ...score, categories: ratesBy("category", byAgent.get(score.name)) }))
      .sort(bestFirst),
    leaderboard: (byRival.size > 1 ? scoresBy(rivals) : [])
      .map((score) => ({ ...score, benchmarks: ratesBy("benchmark", byRival.get(score.name)) }))
      .sort(bestFirst),
    tools: [...tools]
      .map(([name, tally]) => ({ name, ...tally, meanMs: ratio(tally.ms, tally.calls) }))
      .sort((a, b) => b.calls - a.calls),
    stops: Object.fromEntries(stops),
  };
}

/** `reference` is anything that `Store.run` takes. */
export async function summarizeRun(store: Store, reference: string): Promise<RunSummary> {
  const run = await store.run(reference);
  return { run, ...(await summarize(store.trials(run.id))) };
}
