import type { AgentScore, Summary } from "@alidade/core";
import { titleOf } from "@alidade/core/reports";
import type { Run } from "@alidade/web/contract";

/** Runs that were given the same benchmarks and the same choice of tasks. */
export interface Suite {
  key: string;
  label: string;
  /** Newest first. */
  runs: Run[];
}

interface Result {
  run: Run;
  summary: Summary;
}

export interface Standing extends AgentScore {
  run: Run;
  /** Undefined for a model that stands for several agents. */
  agent: string | undefined;
  /** It is one agent or a whole run, as a comparison's side must be. */
  isComparable: boolean;
}

/** A run that ended early has scored only some tasks, so it is not ranked. */
export function suitesOf(runs: readonly Run[]): Suite[] {
  const suites = new Map<string, Suite>();
  for (const run of runs.filter(({ status }) => status === "finished")) {
    const { project, benchmarks, invocation } = run.header;
    const labelWith = (title: string): string =>
      `${project ? `${project}: ` : ""}${title}${invocation.tasks?.length ? ` (${invocation.tasks.join(", ")})` : ""}`;
    const key = labelWith(
      benchmarks
        .map(({ name }) => name)
        .sort()
        .join(", "),
    );
    if (!suites.has(key)) suites.set(key, { key, label: labelWith(titleOf(run)), runs: [] });
    suites.get(key)?.runs.push(run);
  }
  return [...suites.values()];
}

function entrantOf({ name, models }: Run["header"]["agents"][number]): string {
  return [name.replace(/@.*/, ""), ...models].join(" · ");
}

/** The runs that hold the latest result of some agent and model. */
export function latestRuns(runs: readonly Run[]): Run[] {
  const seen = new Set<string>();
  return runs.filter(({ header }) => {
    const before = seen.size;
    for (const agent of header.agents) seen.add(entrantOf(agent));
    return seen.size > before;
  });
}

function standingsIn({ run, summary }: Result): Standing[] {
  const { leaderboard, agents, overall, categories } = summary;
  if (leaderboard.length === 0 && agents.length > 1) {
    const name = [...new Set(run.header.agents.flatMap(({ models }) => models))].join(" · ");
    return [{ ...overall, name, categories, run, agent: undefined, isComparable: true }];
  }
  return (leaderboard.length > 0 ? leaderboard : agents).map((score) => {
    const agent = run.header.agents.find(({ name }) => name === score.name);
    const own = agents.find(({ name }) => name === score.name)?.categories ?? [];
    return {
      ...score,
      name: agent ? entrantOf(agent) : score.name,
      categories: own,
      run,
      agent: agent?.name,
      isComparable: agent !== undefined,
    };
  });
}

/** Best first. `results` come newest first. */
export function standingsOf(results: readonly Result[], isLatestOnly: boolean): Standing[] {
  const all = results.flatMap(standingsIn);
  const isLatest = ({ name, run }: Standing): boolean => all.find((other) => other.name === name)?.run === run;
  return all
    .filter((standing) => !isLatestOnly || isLatest(standing))
    .sort((a, b) => b.successRate - a.successRate || b.checkShare - a.checkShare);
}
