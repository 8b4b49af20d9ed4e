import { summarizeRun } from "../statistics/summary.js";
import type { Trials } from "../statistics/tally.js";
import type { Store } from "../store/store.js";

/** The document of `run --json`, with the statistics and the provenance. */
export async function* jsonReport(store: Store, runId: string): AsyncIterable<string> {
  const { run, ...statistics } = await summarizeRun(store, runId);
  const { planned, notes, mode, parent, agents, benchmarks } = run.header;
  const head = {
    runId: run.id,
    status: run.status,
    error: run.error,
    planned,
    notes,
    summary: run.counts,
    mode,
    parent,
    startedAt: new Date(run.startedAt).toISOString(),
    spent: run.spent,
    agents,
    benchmarks,
    statistics,
    provenance: await store.provenance(run.id),
  };
  yield* jsonWithTrials(head, store.trials(run.id));
}

/** `head` and then `trials`, as one document that is never held whole. Each trial has one line. */
export async function* jsonWithTrials(head: object, trials: Trials): AsyncIterable<string> {
  yield `${JSON.stringify(head, null, 2).slice(0, -"\n}".length)},\n  "trials": [`;
  let separator = "";
  for await (const trial of trials) {
    yield `${separator}\n    ${JSON.stringify(trial)}`;
    separator = ",";
  }
  yield "\n  ]\n}\n";
}
