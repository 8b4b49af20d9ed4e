import { groupBy } from "../../collections.js";
import { placeholdersIn } from "../../journal/redactor.js";
import type { Provenance, TrialResult } from "../../journal/results.js";
import { type KnownTask, pairTasks } from "../../statistics/pairing.js";
import { keyOf } from "../../statistics/tally.js";
import { type Assignment, identityOf, type Plan, type PlannedTrial } from "../planning/plan.js";

/** A stored trial, under the name that its task has today. */
export interface StoredAnswer extends PlannedTrial {
  stored: TrialResult;
}

export interface Matching {
  answers: StoredAnswer[];
  /** The part of the plan that has answers. */
  plan: Plan;
  /** The hash of what the agent was given, by today's `benchmark/task`. */
  inputs: Map<string, string>;
  /** How many of today's tasks have no answer. */
  unanswered: number;
}

function tasksOf<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => [benchmark: string, task: string],
  hashes: Provenance["tasks"],
): (KnownTask & { members: Item[] })[] {
  return Array.from(groupBy(items, (item) => keyOf(...nameOf(item))).values(), (members) => {
    const [benchmark, task] = nameOf(members[0]!);
    return { benchmark, task, ...hashes[`${benchmark}/${task}`], members };
  });
}

/** Finds each answer's task by its content, as a comparison does: its line, file or benchmark may have a new name. */
export function matchAnswers(
  results: readonly TrialResult[],
  plan: Plan,
  before: Provenance["tasks"],
  now: Provenance["tasks"],
): Matching {
  const found = pairTasks(
    tasksOf(results, ({ benchmark, task }) => [benchmark, task], before),
    tasksOf(plan.assignments, ({ suite, task }) => [suite.name, task.id], now),
  );

  // Checks that hold a secret have another hash where it is not set, so they say nothing of which task this is.
  const withSecrets = found.onlyInA.filter(
    ({ members }) => placeholdersIn(JSON.stringify(members[0]?.checks)).length > 0,
  );
  const { pairs: more, onlyInB } = pairTasks(
    withSecrets.map((task) => ({ ...task, checks: "" })),
    found.onlyInB.map((task) => ({ ...task, checks: "" })),
  );
  const pairs = [...found.pairs, ...more];

  const assignments: Assignment[] = [];
  const answers: StoredAnswer[] = [];
  for (const [old, today] of pairs) {
    for (const [label, attempts] of groupBy(old.members, ({ agent }) => agent)) {
      // The agent is never called, so an answer keeps its author's name even when the spec no longer has it.
      const like = today.members.find(({ subject }) => subject.label === label) ?? today.members[0]!;
      const assignment = { ...like, subject: { ...like.subject, label } };
      assignments.push(assignment);
      for (const stored of attempts)
        answers.push({ identity: identityOf(assignment, stored.attempt), assignment, stored });
    }
  }
  const answered = new Set(assignments.map(({ suite }) => suite));
  return {
    answers,
    plan: { suites: [...answered], assignments, trialCount: answers.length },
    inputs: new Map(pairs.map(([{ input = "" }, { benchmark, task }]) => [`${benchmark}/${task}`, input])),
    unanswered: onlyInB.length,
  };
}
