import type { Provenance } from "../journal/results.js";
import { entryOf, groupBy, keyOf, tallyTrial, type TaskTally, type Trials } from "./tally.js";

export interface TaskOutcome {
  benchmark: string;
  task: string;
  /** The hash of what the agent was given. */
  input: string | undefined;
  agents: TaskTally[];
}

export type Pair = [a: TaskOutcome, b: TaskOutcome];

export async function readTasks(trials: Trials, provenance: Provenance): Promise<TaskOutcome[]> {
  const tallies = new Map<string, TaskTally>();
  for await (const trial of trials) tallyTrial(tallies, trial);
  const tasks = new Map<string, TaskOutcome>();
  for (const tally of tallies.values()) {
    const { benchmark, task } = tally;
    const input = provenance.tasks[`${benchmark}/${task}`]?.input;
    entryOf(tasks, keyOf(benchmark, task), () => ({ benchmark, task, input, agents: [] })).agents.push(tally);
  }
  return [...tasks.values()];
}

/**
 * Surest first. Content outranks a name, because a line added to a JSON Lines file renames every task below it.
 * The last rule pairs a task whose question was edited.
 */
const RULES: ((task: TaskOutcome) => string | undefined)[] = [
  ({ benchmark, task, input = "" }) => keyOf(benchmark, task, input),
  ({ task, input = "" }) => keyOf(task, input),
  ({ benchmark, input }) => input && keyOf(benchmark, input),
  ({ input }) => input,
  ({ benchmark, task }) => keyOf(benchmark, task),
];

/** A rule pairs two tasks only when it singles out one on each side. Pairs come in the order of `a`. */
export function pairTasks(
  a: readonly TaskOutcome[],
  b: readonly TaskOutcome[],
): { pairs: Pair[]; onlyInA: TaskOutcome[]; onlyInB: TaskOutcome[] } {
  const [restOfA, restOfB] = [new Set(a), new Set(b)];
  const partners = new Map<TaskOutcome, TaskOutcome>();
  for (const rule of RULES) {
    const candidates = groupBy(restOfB, rule);
    for (const [key, [task, ...rivals]] of groupBy(restOfA, rule)) {
      const [partner, ...others] = candidates.get(key) ?? [];
      if (key === undefined || !task || !partner || rivals.length + others.length > 0) continue;
      partners.set(task, partner);
      restOfA.delete(task);
      restOfB.delete(partner);
    }
  }
  const pairs = a.flatMap((task): Pair[] => {
    const partner = partners.get(task);
    return partner ? [[task, partner]] : [];
  });
  return { pairs, onlyInA: [...restOfA], onlyInB: [...restOfB] };
}
