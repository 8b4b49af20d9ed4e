import { AlidadeError, type ErrorRecord } from "../errors.js";
import type { TrialResult } from "../journal/results.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { Services } from "../services.js";
import type { RunRecord } from "../store/store.js";
import type { RunOptions, SessionOptions } from "./options.js";
import { planRun, trialsOf } from "./plan.js";
import { inheritOptions, provenanceOf } from "./provenance.js";
import { cleanUpAfterCrash, memoryOf, storedToolsets, storedTries } from "./recovery.js";
import { ALL_LIVE } from "./requirements.js";
import { changesSince } from "./resume.js";
import { getReady } from "./run.js";
import { Session } from "./session.js";
import { runTrial } from "./trial.js";

export type JoinOptions = SessionOptions & Pick<RunOptions, "maxCost">;

/** A worker's part in a run that another process started. */
export interface JoinedRun {
  /** Set once a fault has stopped this worker's part. */
  readonly error: ErrorRecord | undefined;
  /**
   * Runs a trial, after cleaning up any try that died. One that has a result is not run again, unless it errored
   * before the run was last started. Resolves to nothing when the trial was cancelled.
   */
  runTrial(id: string): Promise<TrialResult | undefined>;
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
  const session = new Session(services, { ...asked, isStored: true }, run.id);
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
    throw error;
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
  return {
    get error() {
      return session.error;
    },
    async runTrial(id) {
      const trial = trials.get(id);
      if (!trial)
        throw new AlidadeError("spec-differs", `This worker's spec has no trial ${id} of run ${run.id}.`, {
          fatal: true,
        });
      const tries = await storedTries(session, id);
      const lastTry = tries.at(-1);
      if (lastTry) await cleanUpAfterCrash(session, trial, lastTry);
      return (lastTry && (await settled(id))) ?? runTrial(session, trial, memoryOf(tries, toolsets));
    },
    close: () => session.close(),
  };
}
