import { existsSync } from "node:fs";
import { resolve } from "node:path";

import { AlidadeError, invalidInput } from "../errors.js";
import type { RunHeader } from "../journal/results.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { Recording } from "../recording/read.js";
import type { Services } from "../services.js";
import type { RunRecord } from "../store/store.js";
import type { RunOptions, RunResult } from "./options.js";
import { type Plan, type PlannedTrial, planRun, trialsOf } from "./planning/plan.js";
import { checkServers, refuseIfAny, setBudget, warmUp } from "./preflight/preflight.js";
import { describePlan, inheritOptions, invocationOf, provenanceOf } from "./planning/provenance.js";
import { memoryOf, storedToolsets, storedTries } from "./earlier-runs/recovery.js";
import { liveSides, replayFrom, replayNote } from "./earlier-runs/replay.js";
import { ALL_LIVE, type Live, Requirements } from "./preflight/requirements.js";
import { endRun } from "./result.js";
import {
  finishCleanups,
  type Progress,
  refuseIfChanged,
  refuseUnlessLive,
  takeUp,
  withCeilingsOf,
} from "./earlier-runs/resume.js";
import { schedule } from "./schedule.js";
import { Session } from "./session.js";
import { warnOfTools } from "./preflight/tool-review.js";
import { runTrial } from "./trial/trial.js";

/** Workers hold the keys. The servers start here too, so that the run stores their versions and tools. */
const DISPATCHING: Live = { agentModels: false, judges: false, lookUps: false, agentTools: true };

/** Runs the benchmarks of `programs` as one run. Invalid input throws before anything is spent or stored. */
export async function runBenchmarks(
  services: Services,
  programs: readonly LoadedProgram[],
  asked: RunOptions,
): Promise<RunResult> {
  refuseContradictions(asked);
  const { cwd } = services.environment;
  const earlier = asked.resume === undefined ? undefined : await (await services.store.open()).run(asked.resume);
  if (earlier) refuseUnlessLive(earlier);
  const recording =
    asked.replay === undefined
      ? undefined
      : await (await import("../recording/read.js")).readRecording(resolve(cwd, asked.replay), asked.replay);
  const options = inheritOptions(
    earlier ? withCeilingsOf(earlier, asked) : asked,
    earlier?.header.invocation ?? recording?.options ?? {},
  );
  const plan = planRun(programs, options);
  const session = new Session(services, { ...options, isStored: true }, earlier?.id);
  try {
    if (earlier) await session.claim();
    const header: RunHeader = {
      mode: recording ? "replay" : "live",
      project: options.project ?? earlier?.header.project,
      invocation: invocationOf(cwd, programs, options),
      ceilings: { concurrency: options.concurrency, maxCost: options.maxCost },
      ...describePlan(session, plan),
    };
    if (recording) header.notes.push(replayNote(recording, options));
    await begin(session, plan, options, { header, earlier });
    const { results } = await work(session, plan, options, { earlier, recording });
    if (options.record !== undefined)
      await record(session, plan, results, resolve(cwd, options.record)).catch(session.stop);
    return await endRun(session, header, results.values());
  } finally {
    await session.close();
  }
}

function refuseContradictions({ resume, replay, live, dispatch }: RunOptions): void {
  const refuse = (message: string): AlidadeError => invalidInput("invalid-option", message);
  if (live !== undefined && replay === undefined) throw refuse("`live` needs a recording to `replay`.");
  if (replay !== undefined && resume !== undefined) throw refuse("A replay cannot be resumed. Start it again.");
  if (replay !== undefined && dispatch) throw refuse("A replay runs in one process, not on a queue.");
}

/** Refuses what would fail for certain, and starts what the trials will use. */
export async function getReady(
  session: Session,
  plan: Plan,
  live: Live,
  budget: { limit: number | undefined; spent: number | null },
): Promise<void> {
  const requirements = new Requirements(session, live);
  for (const assignment of plan.assignments) requirements.addAssignment(assignment);
  refuseIfAny(
    requirements.finish(),
    plan.suites.map(({ program }) => program),
  );
  await setBudget(session, requirements, budget.limit, budget.spent);
  const servers = live.agentTools
    ? checkServers(session, plan.trialCount > plan.assignments.length).then(() =>
        warnOfTools(session, plan.assignments),
      )
    : undefined;
  warmUp(requirements);
  await Promise.all([servers, session.services.store.open()]);
}

async function begin(
  session: Session,
  plan: Plan,
  options: RunOptions,
  { header, earlier }: { header: RunHeader; earlier: RunRecord | undefined },
): Promise<void> {
  const { record, replay, live, maxCost, dispatch } = options;
  if (record !== undefined)
    await (await import("../recording/write.js")).checkRecordable(resolve(header.invocation.cwd, record));
  await getReady(session, plan, dispatch ? DISPATCHING : replay === undefined ? ALL_LIVE : liveSides(live), {
    limit: maxCost,
    spent: earlier ? earlier.spent : 0,
  });
  const now = await provenanceOf(session, plan);
  const provenance = earlier ? await refuseIfChanged(session, earlier, plan, now) : now;
  await session.open({ type: "run.start", header, provenance });
}

async function work(
  session: Session,
  plan: Plan,
  options: RunOptions,
  from: { earlier: RunRecord | undefined; recording: Recording | undefined },
): Promise<Progress> {
  const progress: Progress = from.earlier
    ? await takeUp(session, plan)
    : { results: new Map(), begun: new Set(), unclean: new Set() };
  const { results, begun, unclean } = progress;
  function* pending(): Generator<PlannedTrial> {
    for (const trial of trialsOf(plan)) {
      if ((results.get(trial.identity.id)?.status ?? "errored") === "errored") yield trial;
    }
  }
  if (options.dispatch) {
    const { runId, effects, stop } = session;
    const { concurrency, maxCost } = options;
    const store = await session.services.store.open();
    // Workers do the cleanups, since only they know whether a trial is still running.
    const trials = [...new Set([...unclean, ...Array.from(pending(), ({ identity }) => identity.id)])];
    const show = effects.journal.show.bind(effects.journal);
    const work = { runId, store, trials, concurrency, maxCost, signal: effects.signal, show, stop };
    if (!effects.signal.aborted) await options.dispatch(work).catch(stop);
    for await (const result of store.trials(runId)) results.set(result.id, result);
    return progress;
  }
  await finishCleanups(session, plan, progress);
  const recorded = from.recording && replayFrom(from.recording, session, plan, options);
  const toolsets = storedToolsets(session);
  const runOne = async (trial: PlannedTrial): Promise<void> => {
    const { id } = trial.identity;
    const memory = begun.has(id) ? memoryOf(await storedTries(session, id), toolsets) : recorded?.(trial);
    const result = await runTrial(session, trial, memory);
    if (result) results.set(id, result);
  };
  await schedule(session, pending(), runOne, {
    ceiling: options.concurrency,
    isPaced: !recorded || options.live === "model",
  });
  return progress;
}

async function record(session: Session, { suites }: Plan, results: Progress["results"], file: string): Promise<void> {
  const hasErrors = [...results.values()].some(({ status }) => status === "errored");
  if ((session.status !== "finished" || hasErrors) && existsSync(file)) {
    const why = hasErrors ? "Some trials errored" : "The run did not finish";
    return session.notice(
      "recording-kept",
      `${why}, so ${file} is left as it was. Resume with --record to replace it, or name a new file.`,
    );
  }
  await session.effects.journal.flush();
  const { writeRecording } = await import("../recording/write.js");
  await writeRecording(file, await session.services.store.open(), session.runId, (benchmark) => {
    const suite = suites.find(({ name }) => name === benchmark);
    return { project: suite?.program.directory ?? "", timeLimit: suite?.timeLimit, tokenLimit: suite?.tokenLimit };
  });
}
