import { invalidInput } from "../errors.js";
import type { Provenance } from "../journal/results.js";
import type { RunRecord, Store } from "../store/store.js";
import { differenceInterval, type Interval, sumOf } from "./estimators.js";
import { type Pair, pairTasks, readTasks, type TaskOutcome } from "./pairing.js";
import { diffProvenance } from "./provenance.js";
import type { TaskTally, Trials } from "./tally.js";

/** `a` and `b` are the task's success rates over its graded trials. */
export interface TaskChange {
  task: string;
  benchmark: string;
  a: number;
  b: number;
}

export interface UnpairedTask {
  task: string;
  benchmark: string;
  /** `errored`: one run has no graded trial of it. */
  reason: "only-in-a" | "only-in-b" | "errored";
}

export interface TrialComparison {
  /** `better` or `worse` when the interval leaves out zero. */
  verdict: "better" | "worse" | "inconclusive";
  /** b minus a, as a fraction: the mean over the paired tasks. */
  delta: number;
  interval: Interval;
  /** The paired tasks whose rate moved to, from or across one half. */
  flipped: TaskChange[];
  /** How many tasks the figures rest on. */
  paired: number;
  /** Each run's mean over the paired tasks. */
  rates: { a: number; b: number };
  unpaired: UnpairedTask[];
  /** What differed in provenance, a sentence each. */
  differences: string[];
}

export interface Comparison extends TrialComparison {
  /** The runs' ids. */
  a: string;
  b: string;
}

export interface ComparedSide {
  trials: Trials;
  provenance: Provenance;
}

/** The one agent to take from each run. With these, two agents of the same run can be compared. */
export interface CompareOptions {
  agentA?: string | undefined;
  agentB?: string | undefined;
}

const gradedOf = ({ passed, failed }: TaskTally): number => passed + failed;

function meanOf<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.length === 0 ? 0 : sumOf(items, valueOf) / items.length;
}

/**
 * Errored trials say nothing of the agent, so they are left out. Where both runs name the same agents, only those
 * count, and each only if both runs graded it: otherwise a weak agent's outage would look like progress.
 */
function changeOf([a, b]: Pair): TaskChange | undefined {
  const shared = a.agents.flatMap((before) =>
    b.agents.filter(({ agent }) => agent === before.agent).map((after) => [before, after] as const),
  );
  const graded = shared.filter((sides) => sides.every(gradedOf));
  const before = shared.length > 0 ? graded.map(([tally]) => tally) : a.agents;
  const after = shared.length > 0 ? graded.map(([, tally]) => tally) : b.agents;
  if (before.length === 0 || ![...before, ...after].every(gradedOf)) return undefined;
  const rateOf = (tallies: TaskTally[]): number => meanOf(tallies, (tally) => tally.passed / gradedOf(tally));
  return { task: b.task, benchmark: b.benchmark, a: rateOf(before), b: rateOf(after) };
}

export async function compareTrials(a: ComparedSide, b: ComparedSide): Promise<TrialComparison> {
  const { pairs, onlyInA, onlyInB } = pairTasks(
    await readTasks(a.trials, a.provenance),
    await readTasks(b.trials, b.provenance),
  );
  const changes: TaskChange[] = [];
  const errored: TaskOutcome[] = [];
  for (const pair of pairs) {
    const change = changeOf(pair);
    if (change) changes.push(change);
    else errored.push(pair[1]);
  }
  const unpaired = (tasks: TaskOutcome[], reason: UnpairedTask["reason"]): UnpairedTask[] =>
    tasks.map(({ task, benchmark }) => ({ task, benchmark, reason }));
  const differences = changes.map((change) => change.b - change.a);
  const interval = differenceInterval(differences);
  return {
    verdict: interval[0] > 0 ? "better" : interval[1] < 0 ? "worse" : "inconclusive",
    delta: meanOf(differences, (difference) => difference),
    interval,
    flipped: changes.filter((change) => Math.sign(change.a - 0.5) !== Math.sign(change.b - 0.5)),
    paired: changes.length,
    rates: { a: meanOf(changes, (change) => change.a), b: meanOf(changes, (change) => change.b) },
    unpaired: [...unpaired(errored, "errored"), ...unpaired(onlyInA, "only-in-a"), ...unpaired(onlyInB, "only-in-b")],
    differences: diffProvenance(a.provenance, b.provenance),
  };
}

async function sideOf(store: Store, run: RunRecord, agent: string | undefined): Promise<ComparedSide> {
  const agents = run.header.agents.map(({ name }) => name);
  if (agent !== undefined && !agents.includes(agent)) {
    const message = `Run ${run.id} has no agent "${agent}". It has ${agents.join(", ")}.`;
    throw invalidInput("unknown-agent", message);
  }
  return { trials: store.trials(run.id, { agent }), provenance: await store.provenance(run.id) };
}

/** `a` and `b` are anything that `Store.run` takes. */
export async function compareRuns(
  store: Store,
  a: string,
  b: string,
  options: CompareOptions = {},
): Promise<Comparison> {
  const [runA, runB] = [await store.run(a), await store.run(b)];
  const sides = [await sideOf(store, runA, options.agentA), await sideOf(store, runB, options.agentB)] as const;
  const comparison = await compareTrials(...sides);
  const { agentA, agentB } = options;
  // Within one run the provenance is the same, and the agents are all that differs.
  if (agentA && agentB && agentA !== agentB)
    comparison.differences.unshift(`The agent changed from ${agentA} to ${agentB}.`);
  return { a: runA.id, b: runB.id, ...comparison };
}
