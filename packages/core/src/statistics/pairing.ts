import { entryOf, groupBy } from "../collections.js";
import type { Provenance } from "../journal/results.js";
import { keyOf, tallyTrial, type TaskTally, type Trials } from "./tally.js";

export interface KnownTask {
  benchmark: string;
  task: string;
  /** The hash of what the agent was given. */
  input?: string;
  /** The hash of its checks. */
  checks?: string;
}

export interface TaskOutcome extends KnownTask {
  agents: TaskTally[];
}

export type Pair = [a: TaskOutcome, b: TaskOutcome];

export async function readTasks(trials: Trials, provenance: Provenance): Promise<TaskOutcome[]> {
  const tallies = new Map<string, TaskTally>();
  for await (const trial of trials) tallyTrial(tallies, trial);
  const tasks = new Map<string, TaskOutcome>();
  for (const tally of tallies.values()) {
    const { benchmark, task } = tally;
    const hashes = provenance.tasks[`${benchmark}/${task}`];
    entryOf(tasks, keyOf(benchmark, task), () => ({ benchmark, task, ...hashes, agents: [] })).agents.push(tally);
  }
  return [...tasks.values()];
}

type Rule = (task: KnownTask) => string | undefined;

/** Surest first. Content outranks a name, because a line added to a JSON Lines file renames every task below it. */
const BY_CONTENT: Rule[] = [
  ({ benchmark, task, input = "" }) => keyOf(benchmark, task, input),
  ({ task, input = "" }) => keyOf(task, input),
  ({ benchmark, input }) => input && keyOf(benchmark, input),
  ({ input }) => input,
];

/**
 * Pairs a task whose question was edited. A line number names it only when its checks are as they were, and the same
 * lines of its file are left over on both sides: otherwise it may be another task.
 */
function byName(a: ReadonlySet<KnownTask>, b: ReadonlySet<KnownTask>): Rule {
  const nameOf = ({ benchmark, task }: KnownTask): string => keyOf(benchmark, task);
  const fileOf = ({ benchmark, task }: KnownTask): string => keyOf(benchmark, task.replace(/#\d+$/, ""));
  const namesakes = [...groupBy([...a, ...b], nameOf).values()];
  const shifted = new Set(namesakes.flatMap((tasks) => (tasks.length === 1 ? tasks.map(fileOf) : [])));
  return (task) => {
    if (fileOf(task) === nameOf(task)) return nameOf(task);
    return shifted.has(fileOf(task)) ? undefined : keyOf(nameOf(task), task.checks ?? "");
  };
}

/** A rule pairs two tasks only when it singles out one on each side. Pairs come in the order of `a`. */
export function pairTasks<A extends KnownTask, B extends KnownTask>(
  a: readonly A[],
  b: readonly B[],
): { pairs: [a: A, b: B][]; onlyInA: A[]; onlyInB: B[] } {
  const [restOfA, restOfB] = [new Set(a), new Set(b)];
  const partners = new Map<A, B>();
  const pairBy = (rule: Rule): void => {
    const candidates = groupBy(restOfB, rule);
    for (const [key, [task, ...rivals]] of groupBy(restOfA, rule)) {
      const [partner, ...others] = candidates.get(key) ?? [];
      if (key === undefined || !task || !partner || rivals.length + others.length > 0) continue;
      partners.set(task, partner);
      restOfA.delete(task);
      restOfB.delete(partner);
    }
  };
  BY_CONTENT.forEach(pairBy);
  pairBy(byName(restOfA, restOfB));
  const pairs = a.flatMap((task): [A, B][] => {
    const partner = partners.get(task);
    return partner ? [[task, partner]] : [];
  });
  return { pairs, onlyInA: [...restOfA], onlyInB: [...restOfB] };
}
