import { collect } from "../../collections.js";
import { AlidadeError, invalidInput } from "../../errors.js";
import type { Provenance, TrialResult } from "../../journal/results.js";
import { diffProvenance } from "../../statistics/index.js";
import type { RunRecord } from "../../store/store.js";
import type { RunOptions } from "../options.js";
import { type Plan, trialsOf } from "../planning/plan.js";
import { cleanUpAfterCrash, storedTries } from "./recovery.js";
import type { Session } from "../session.js";

const MOST_CHANGES_SHOWN = 12;

function refuse(run: RunRecord, why: string): AlidadeError {
  return invalidInput("cannot-resume", `Run ${run.id} cannot be resumed: ${why}`);
}

export function refuseUnlessLive(run: RunRecord): void {
  if (run.header.mode !== "live") throw refuse(run, `it is a ${run.header.mode}. Start that again.`);
}

/** A cost limit that is used up does not carry over: the run could not go on under it. */
export function withCeilingsOf({ header, spent }: RunRecord, options: RunOptions): RunOptions {
  const { concurrency, maxCost } = header.ceilings ?? {};
  const isUsedUp = maxCost !== undefined && (spent ?? 0) >= maxCost;
  return {
    ...options,
    concurrency: options.concurrency ?? concurrency,
    maxCost: options.maxCost ?? (isUsedUp ? undefined : maxCost),
  };
}

/** Servers that did not start on one side are compared by their launch alone. */
function comparable(provenance: Provenance, other: Provenance): Provenance {
  const servers = Object.entries(provenance.servers).map(([name, { launch, version, toolsHash }]) => {
    const isKnown = toolsHash !== undefined && other.servers[name]?.toolsHash !== undefined;
    return [name, isKnown ? { launch, version, toolsHash } : { launch }] as const;
  });
  return { ...provenance, servers: Object.fromEntries(servers) };
}

/** What differs between a stored run's inputs and today's, as lines of a message; empty when nothing does. */
export function changesSince(stored: Provenance, now: Provenance): string {
  const changes = diffProvenance(comparable(stored, now), comparable(now, stored));
  const more = changes.length > MOST_CHANGES_SHOWN ? [`and ${changes.length - MOST_CHANGES_SHOWN} more`] : [];
  return [...changes.slice(0, MOST_CHANGES_SHOWN), ...more].map((change) => `\n  - ${change}`).join("");
}

/** Results from different inputs must not share a score. Returns the provenance to go on with. */
export async function refuseIfChanged(
  session: Session,
  run: RunRecord,
  plan: Plan,
  now: Provenance,
): Promise<Provenance> {
  const stored = await (await session.services.store.open()).provenance(run.id);
  const changes = changesSince(stored, now);
  if (changes) throw refuse(run, `its inputs have changed.${changes}\nUndo that, or start a new run.`);
  if (plan.trialCount < run.header.planned) {
    throw refuse(
      run,
      `it has ${run.header.planned} trials, and this would leave ${plan.trialCount}. \`repeat\` can only rise.`,
    );
  }
  return session.error ? stored : now;
}

export interface Progress {
  /** The latest result of each trial that has one. */
  results: Map<string, TrialResult>;
  /** Trials that have events. */
  begun: Set<string>;
  /** Trials whose cleanup a crash may have cut off. */
  unclean: Set<string>;
}

/** Reads how far a run got. */
export async function takeUp(session: Session, plan: Plan): Promise<Progress> {
  const store = await session.services.store.open();
  const results = new Map((await collect(store.trials(session.runId))).map((result) => [result.id, result]));
  const begun = new Set<string>();
  const unclean = new Set<string>();
  for await (const { type, trial = "" } of store.events(session.runId, { types: ["trial.start", "cleanup.end"] })) {
    begun.add(trial);
    if (type === "trial.start") unclean.add(trial);
    else unclean.delete(trial);
  }
  for (const { identity, assignment } of trialsOf(plan)) {
    if (assignment.needs.actions.length === 0 && results.has(identity.id)) unclean.delete(identity.id);
  }
  return { results, begun, unclean };
}

/** It comes before any new trial, which would otherwise meet what the crash left. */
export async function finishCleanups(session: Session, plan: Plan, { unclean }: Progress): Promise<void> {
  if (unclean.size === 0) return;
  for (const planned of trialsOf(plan)) {
    const { id } = planned.identity;
    if (!unclean.has(id) || session.effects.signal.aborted) continue;
    await cleanUpAfterCrash(session, planned, (await storedTries(session, id)).at(-1) ?? []);
  }
}
