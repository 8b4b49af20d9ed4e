import type { Counts, TrialResult } from "../journal/results.js";
import { summarizeRun } from "../statistics/summary.js";
import type { Store } from "../store/store.js";
import { reasonOf, shortfallOf } from "./content.js";
import { clip } from "./format.js";
import { type Markup, markup } from "./markup.js";

const LONGEST_MESSAGE = 300;

function totalsOf({ trials, failed, errored }: Counts, ms: number): Markup {
  return markup`tests="${trials}" failures="${failed}" errors="${errored}" time="${ms / 1000}"`;
}

function testCaseOf(trial: TrialResult): string {
  const { benchmark, agent, task, attempt, status, answer, ms } = trial;
  const name = attempt > 1 ? `${task} (attempt ${attempt})` : task;
  const reason = reasonOf(trial);
  const tag = status === "failed" ? "failure" : "error";
  const type = trial.error?.code ?? (trial.stop === "answered" ? "check" : trial.stop);
  const fault =
    status !== "passed" && markup`<${tag} type="${type}" message="${clip(reason, LONGEST_MESSAGE)}">${reason}</${tag}>`;
  const output = answer !== null && markup`<system-out>${answer}</system-out>`;
  return markup`<testcase classname="${benchmark}.${agent}" name="${name}" time="${ms / 1000}">${fault}${output}</testcase>\n`
    .source;
}

/** A suite for each benchmark. A run that is not complete has one more error, so that it cannot look green. */
export async function* junitReport(store: Store, runId: string): AsyncIterable<string> {
  const { run, overall, benchmarks } = await summarizeRun(store, runId);
  const shortfall = shortfallOf(run);
  const extra = shortfall === undefined ? 0 : 1;
  const counts = { ...overall, trials: overall.trials + extra, errored: overall.errored + extra };
  yield `<?xml version="1.0" encoding="UTF-8"?>\n`;
  yield markup`<testsuites name="${run.id}" ${totalsOf(counts, overall.meanMs * overall.trials)}>\n`.source;
  for (const score of benchmarks) {
    yield markup`<testsuite name="${score.name}" ${totalsOf(score, score.meanMs * score.trials)}>\n`.source;
    for await (const trial of store.trials(run.id, { benchmark: score.name })) yield testCaseOf(trial);
    yield "</testsuite>\n";
  }
  if (shortfall !== undefined) {
    yield markup`<testsuite name="run" ${totalsOf({ trials: 1, passed: 0, failed: 0, errored: 1 }, 0)}>
      <testcase classname="run" name="is complete" time="0"><error type="${run.status}" message="${shortfall}"/></testcase>
      </testsuite>\n`.source;
  }
  yield "</testsuites>\n";
}
