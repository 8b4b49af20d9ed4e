import type { RunRecord, Store } from "./store.js";

/** The record, with `interrupted` for a run whose process was killed before it could write its end. */
export async function withTrueStatus(store: Store, run: RunRecord): Promise<RunRecord> {
  if (run.status !== "running" || (await store.isClaimed(run.id))) return run;
  // It may have ended since it was read.
  const latest = await store.run(run.id);
  return latest.status === "running" ? { ...latest, status: "interrupted" } : latest;
}
