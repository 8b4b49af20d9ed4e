import { collect } from "../collections.js";
import type { RunHeader, TrialResult } from "../journal/results.js";
import { withTrueStatus } from "../store/liveness.js";
import type { Store } from "../store/store.js";
import type { RunResult } from "./options.js";
import type { Session } from "./session.js";

function resultOf(
  run: Pick<RunResult, "runId" | "status" | "error">,
  header: RunHeader,
  trials: TrialResult[],
): RunResult {
  const summary = { trials: trials.length, passed: 0, failed: 0, errored: 0 };
  for (const { status } of trials) summary[status]++;
  trials.sort((a, b) => a.position - b.position || a.attempt - b.attempt);
  return { ...run, planned: header.planned, notes: header.notes, summary, trials };
}

export async function storedResult(store: Store, reference: string): Promise<RunResult> {
  const { id, status, error, header } = await withTrueStatus(store, await store.run(reference));
  return resultOf({ runId: id, status, error }, header, await collect(store.trials(id)));
}

/** Ends the run's journal. The result holds what was committed, even when the store has since failed. */
export async function endRun(session: Session, header: RunHeader, trials: Iterable<TrialResult>): Promise<RunResult> {
  await session.servers.close();
  await session.commit({ type: "run.end", status: session.status, error: session.error }).catch(session.stop);
  return resultOf({ runId: session.runId, status: session.status, error: session.error ?? null }, header, [...trials]);
}
