import { entryOf } from "../collections.js";
import type { Counts, TrialResult } from "../journal/results.js";
import { addUsage, noUsage, type Usage } from "../model/messages.js";

export type Trials = Iterable<TrialResult> | AsyncIterable<TrialResult>;

/** One agent's trials of one task. */
export type TaskTally = Counts & Pick<TrialResult, "benchmark" | "task" | "agent" | "category">;

export function keyOf(...names: string[]): string {
  return JSON.stringify(names);
}

export function tallyTrial(tallies: Map<string, TaskTally>, trial: TrialResult): void {
  const { benchmark, task, agent, category } = trial;
  const tally = entryOf(tallies, keyOf(benchmark, task, agent), () => {
    return { benchmark, task, agent, category, trials: 0, passed: 0, failed: 0, errored: 0 };
  });
  tally.trials += 1;
  tally[trial.status] += 1;
}

/** Sums over the trials of a group. */
export class Totals {
  readonly counts: Counts = { trials: 0, passed: 0, failed: 0, errored: 0 };
  readonly usage: Usage = noUsage();
  checkShares = 0;
  turns = 0;
  toolTurns = 0;
  toolCalls = 0;
  cost: number | null = 0;
  ms = 0;

  add(trial: TrialResult): void {
    this.counts.trials += 1;
    this.counts[trial.status] += 1;
    addUsage(this.usage, trial.usage);
    this.checkShares += checkShareOf(trial);
    this.turns += trial.turns;
    this.toolTurns += trial.callsPerTurn.length;
    for (const calls of trial.callsPerTurn) this.toolCalls += calls;
    this.cost = this.cost === null || trial.cost === null ? null : this.cost + trial.cost;
    this.ms += trial.ms;
  }
}

/** The share of a trial's checks that passed. A task without checks counts whole, by its status. */
function checkShareOf({ checks, status }: TrialResult): number {
  if (checks.length === 0) return status === "passed" ? 1 : 0;
  return checks.filter((check) => check.status === "passed").length / checks.length;
}
