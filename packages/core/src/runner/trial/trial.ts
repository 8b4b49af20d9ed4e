import { refuseOverTokenLimit } from "../../effects/model-effect.js";
import type { Playback } from "../../effects/playback.js";
import type { AgentInput, AgentOutput } from "../../effects/scope.js";
import { childController, untilAborted } from "../../concurrency/signals.js";
import { TrialEffects } from "../../effects/trial-effects.js";
import { TrialScope } from "../../effects/trial-scope.js";
import { AlidadeError, isAlidadeError, toErrorRecord } from "../../errors.js";
import { invoke } from "../../graph/index.js";
import type { EventOf } from "../../journal/events.js";
import type { TrialResult } from "../../journal/results.js";
import { adoptVariables, cleanUp, prepare, type Undo } from "./actions.js";
import { type Grade, grade, ungraded } from "./grading.js";
import type { Assignment, PlannedTrial } from "../planning/plan.js";
import type { Session } from "../session.js";

const TRIAL_FOLDER = /\{\{ *trial\.dir *\}\}/g;

/** What a trial can take from an earlier try or a recording. */
export interface Memory {
  playback: Playback;
  prepared: readonly EventOf<"prepare.end">[];
  /** How long the agent took over these effects, which counts against its time limit. */
  ms?: number;
}

export function openTrial(session: Session, { identity, assignment }: PlannedTrial, playback?: Playback): TrialEffects {
  const { subject, task, suite, position } = assignment;
  return new TrialEffects(session.effects, {
    id: identity.id,
    rank: identity.attempt * 2 ** 24 + position,
    program: subject.program,
    directory: session.directoryOf(identity.id),
    taskServers: task.servers,
    tokenLimit: suite.tokenLimit,
    playback,
    server: ({ name }) => session.servers.handle(subject.program, name),
  });
}

/** Takes the locks that keep the assignment's outside state to itself. */
export async function lockFor(
  session: Session,
  assignment: Pick<Assignment, "subject" | "uses" | "lookUpUses" | "needs">,
  signal: AbortSignal,
  trial?: string,
): Promise<() => Promise<void>> {
  const { subject, uses, lookUpUses, needs } = assignment;
  const handles = await Promise.all(
    [...uses, ...lookUpUses].map(({ name }) => session.servers.handle(subject.program, name)),
  );
  const names = [...needs.checks, ...needs.actions].flatMap(({ locks = [] }) => locks);
  return session.servers.lock(
    handles.filter((handle) => handle !== undefined),
    names,
    signal,
    trial === undefined ? undefined : { runId: session.runId, trial },
  );
}

/**
 * Runs one trial from its locks to its cleanup, and returns its result as stored. When the run is cancelled first,
 * the trial is left without one, for a resume to take up.
 */
export async function runTrial(
  session: Session,
  planned: PlannedTrial,
  memory?: Memory,
): Promise<TrialResult | undefined> {
  const { identity, assignment } = planned;
  const { task } = assignment;
  const { signal } = session.effects;
  const isReal = memory?.playback.rules.tools !== "strict";
  const unlock = isReal ? await lockFor(session, assignment, signal, identity.id) : undefined;
  const trial = openTrial(session, planned, memory?.playback);
  const undos: Undo[] = [];
  trial.write("", { type: "trial.start", identity, question: task.question, directory: trial.setting.directory });
  try {
    const outcome = await attempt(trial, assignment, memory?.ms ?? 0, async () => {
      if (!isReal) return memory.prepared.forEach(({ name, variables }) => adoptVariables(trial, name, variables));
      await prepare(trial, assignment, undos, signal);
      // A server of the trial's own starts now, while the first model call is on its way.
      for (const use of assignment.uses) trial.session(use).catch(() => undefined);
    });
    return outcome && (await finish(trial, planned, outcome));
  } finally {
    await Promise.allSettled(trial.writes);
    if (isReal) await cleanUp(trial, task, undos);
    await trial.close().finally(unlock);
  }
}

/** Commits the verdict, so that nobody sees one that a crash could lose. */
export async function finish(
  trial: TrialEffects,
  { identity }: PlannedTrial,
  outcome: Grade,
  ms = trial.stopwatch.ms,
): Promise<TrialResult> {
  const result = { ...identity, ...outcome, ...trial.tally.figures(), ms: Math.round(ms) };
  return (await trial.commit("", { type: "trial.end", result })).result;
}

async function attempt(
  trial: TrialEffects,
  assignment: Assignment,
  earlierMs: number,
  setUp: () => Promise<void>,
): Promise<Grade | undefined> {
  const { subject, task, suite } = assignment;
  const { signal } = trial.run;
  try {
    await setUp();
    trial.stopwatch.advance(earlierMs);
    // A replay's own speed must not decide its verdict.
    const rules = trial.setting.playback?.rules;
    const seconds = rules?.model === "strict" && rules.tools === "strict" && !rules.stop ? undefined : suite.timeLimit;
    const { outputFormat, outputSchema } = task;
    const question = task.question.replace(TRIAL_FOLDER, trial.directory);
    const { text, stop = "answered" } = await ask(
      trial,
      subject.agent,
      { question, outputFormat, outputSchema },
      seconds ? { seconds, usedMs: earlierMs } : undefined,
    );
    // Otherwise the verdict would depend on which of several steps had ended first.
    if (stop === "answered") refuseOverTokenLimit(trial, { needs: 0 });
    if (stop === "answered") return await grade(trial, assignment, text, signal);
    return signal.aborted ? undefined : ungraded(assignment, stop, trial.tally.fault, trial.tally.notices.get(stop));
  } catch (error) {
    const known = isAlidadeError(error) ? error : undefined;
    if (known?.fatal) trial.run.stop(known);
    if (signal.aborted && (!known?.fatal || known.code === "budget-spent")) return undefined;
    if (known?.stop) return ungraded(assignment, known.stop, trial.tally.fault, known.message);
    return ungraded(assignment, "error", toErrorRecord(error));
  }
}

/** Runs an agent or workflow. Whatever it leaves running is cancelled. */
export async function ask(
  trial: TrialEffects,
  agent: string,
  input: AgentInput,
  limit?: { seconds: number; usedMs: number },
  signal?: AbortSignal,
): Promise<AgentOutput> {
  const controller = childController(trial.run.signal, signal);
  const cancelAlarm =
    limit &&
    trial.stopwatch.alarm(limit.seconds * 1000 - limit.usedMs, () =>
      controller.abort(
        new AlidadeError("time-limit", `The trial used up its ${limit.seconds} s.`, { stop: "time-limit" }),
      ),
    );
  try {
    return await untilAborted(invoke(agent, input, new TrialScope(trial, "", controller.signal)), controller.signal);
  } finally {
    if (cancelAlarm) cancelAlarm();
    controller.abort(ENDED);
    controller.release();
  }
}

const ENDED = new AlidadeError("cancelled", "The agent has ended.");
