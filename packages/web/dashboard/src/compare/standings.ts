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

export interface Standing extends AgentScore {
  run: Run;
  agent: string;
  models: string[];
}

/** A run that ended early has scored only some tasks, so it is not ranked. */
export function suitesOf(runs: readonly Run[]): Suite[] {
  const suites = new Map<string, Suite>();
  for (const run of runs.filter(({ status }) => status === "finished")) {
    const { project, benchmarks, invocation } = run.header;
    const labelWith = (title: string): string =>
      `${project ? `${project}: ` : ""}${title}${invocation.tasks?.length ? ` (${invocation.tasks.join(", ")})` : ""}`;
    const key = labelWith(benchmarks.map(({ name }) => name).sort().join(", "));
    if (!suites.has(key)) suites.set(key, { key, label: labelWith(titleOf(run)), runs: [] });
    suites.get(key)?.runs.push(run);
  }
  return [...suites.values()];
}

export function entrantOf({ name, models }: Run["header"]["agents"][number]): string {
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

/** Best first. `results` come newest first. */
export function standingsOf(results: readonly { run: Run; summary: Summary }[], isLatestOnly: boolean): Standing[] {
  const all = results.flatMap(({ run, summary }) =>
    summary.agents.map((score) => {
      const models = run.header.agents.find(({ name }) => name === score.name)?.models ?? [];
      return { ...score, run, agent: score.name, models, name: entrantOf({ name: score.name, models }) };
    }),
  );
  const isLatest = ({ name, run }: Standing): boolean => all.find((other) => other.name === name)?.run === run;
  return all
    .filter((standing) => !isLatestOnly || isLatest(standing))
    .sort((a, b) => b.successRate - a.successRate || b.checkShare - a.checkShare);
}
