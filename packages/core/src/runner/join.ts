import { AlidadeError, type ErrorRecord, toErrorRecord } from "../errors.js";
import type { JournalEvent } from "../journal/events.js";
import type { TrialResult } from "../journal/results.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { Services } from "../services.js";
import type { RunRecord } from "../store/store.js";
import type { RunOptions, SessionOptions } from "./options.js";
import { type PlannedTrial, planRun, trialsOf } from "./planning/plan.js";
import { inheritOptions, provenanceOf } from "./planning/provenance.js";
import { cleanUpAfterCrash, memoryOf, storedToolsets, storedTries } from "./earlier-runs/recovery.js";
import { ALL_LIVE } from "./preflight/requirements.js";
import { changesSince } from "./earlier-runs/resume.js";
import { getReady } from "./run.js";
import { Session } from "./session.js";
import { runTrial } from "./trial/trial.js";

export interface JoinOptions extends SessionOptions, Pick<RunOptions, "maxCost"> {
  /** Where this machine keeps the folder in which the run was started. The same path by default. */
  folder?: string | undefined;
}

/** A worker's part in a run that another process started. */
export interface JoinedRun {
  /** Set once a fault has stopped this worker's part. */
  readonly error: ErrorRecord | undefined;
  /**
   * Runs a trial, after cleaning up any try that died. One that has a result is not run again, unless it errored
   * before the run was last started. Resolves to nothing when the trial was cancelled.
   */
  runTrial(id: string): Promise<TrialResult | undefined>;
  /** Only cleans up a try that died. */
  cleanUp(id: string): Promise<void>;
  close(): Promise<void>;
}

export async function joinRun(
  services: Services,
  run: RunRecord,
  programs: readonly LoadedProgram[],
  asked: JoinOptions,
): Promise<JoinedRun> {
  const plan = planRun(programs, inheritOptions(asked, run.header.invocation));
  const store = await services.store.open();
  const session = new Session(services, { ...asked, isStored: true, isTracedElsewhere: true }, run.id);
  try {
    await getReady(session, plan, ALL_LIVE, { limit: asked.maxCost, spent: run.spent });
    const changes = changesSince(await store.provenance(run.id), await provenanceOf(session, plan));
    if (changes)
      throw new AlidadeError("spec-differs", `This worker's inputs differ from those of run ${run.id}.${changes}`, {
        fatal: true,
      });
    await session.open();
  } catch (error) {
    await session.close();
    // The message goes on to whoever started the run.
    const { code, message } = session.effects.redactor.record(toErrorRecord(error, "invalid-input"));
    throw new AlidadeError(code, message, { fatal: true });
  }
  let startedAt = 0;
  for await (const { cursor } of store.events(run.id, { types: ["run.start"] })) startedAt = cursor;
  const trials = new Map(Array.from(trialsOf(plan), (trial) => [trial.identity.id, trial]));
  const toolsets = storedToolsets(session);

  const settled = async (id: string): Promise<TrialResult | undefined> => {
    let latest: TrialResult | undefined;
    for await (const event of store.events(run.id, { trial: id, types: ["trial.end"] })) {
      if (event.type === "trial.end" && (event.result.status !== "errored" || event.cursor > startedAt))
        latest = event.result;
    }
    return latest;
  };
  const recover = async (id: string): Promise<{ trial: PlannedTrial; tries: JournalEvent[][] }> => {
    const trial = trials.get(id);
    if (!trial)
      throw new AlidadeError("spec-differs", `This worker's spec has no trial ${id} of run ${run.id}.`, {
        fatal: true,
      });
    const tries = await storedTries(session, id);
    const lastTry = tries.at(-1);
    if (lastTry) await cleanUpAfterCrash(session, trial, lastTry);
    return { trial, tries };
  };
  return {
    get error() {
      return session.error;
    },
    async runTrial(id) {
      const { trial, tries } = await recover(id);
      const stored = tries.length > 0 ? await settled(id) : undefined;
      const result = stored ?? (await runTrial(session, trial, memoryOf(tries, toolsets)));
      // Whoever takes a cancelled trial over reads how far it got.
      if (!result) await session.effects.journal.flush();
      return result;
    },
    cleanUp: async (id) => void (await recover(id)),
    close: () => session.close(),
  };
}
