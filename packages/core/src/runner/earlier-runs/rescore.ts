import { collect } from "../../collections.js";
import { hidePlaces, restorePlaces } from "../../effects/keys.js";
import { type EffectEvent, isEffect, Playback } from "../../effects/playback.js";
import { invalidInput } from "../../errors.js";
import { toolsetOf } from "../../journal/conversation.js";
import type { JournalEvent, TrialEventBody } from "../../journal/events.js";
import { mapStrings } from "../../journal/redactor.js";
import type { Provenance, RunHeader, TrialResult } from "../../journal/results.js";
import { phaseOf } from "../../journal/tally.js";
import type { LoadedProgram } from "../../loading/loaded-program.js";
import { shortfallOf } from "../../reports/content.js";
import type { Services } from "../../services.js";
import type { RunRecord } from "../../store/store.js";
import { type Grade, grade, ungraded } from "../trial/grading.js";
import type { RescoreOptions, RunOptions, RunResult } from "../options.js";
import { type Plan, planRun } from "../planning/plan.js";
import { inheritOptions, provenanceOf, taskHashesOf } from "../planning/provenance.js";
import { reusableEffects, storedToolsets, storedTries } from "./recovery.js";
import { Requirements } from "../preflight/requirements.js";
import { endRun } from "../result.js";
import { getReady } from "../run.js";
import { schedule } from "../schedule.js";
import { Session } from "../session.js";
import { matchAnswers, type Matching, type StoredAnswer } from "./stored-answers.js";
import { finish, lockFor, openTrial } from "../trial/trial.js";

const NOTHING_LIVE = { agentModels: false, agentTools: false, judges: false, lookUps: false };

interface Source {
  runId: string;
  toolsets: Playback["toolset"];
  isLive: boolean;
}

/** Grades a run's stored answers with the tasks as they are now, as a new run. The agent is never called. */
export async function rescoreRun(
  services: Services,
  run: RunRecord,
  programs: readonly LoadedProgram[],
  asked: RescoreOptions,
): Promise<RunResult> {
  const { live = false, ...rest } = asked;
  const options = inheritOptions(rest, run.header.invocation);
  const whole = planEveryTask(programs, options);
  const store = await services.store.open();
  const session = new Session(services, { ...options, isStored: true });
  try {
    // Hashes are taken after redaction, so the secrets are learnt first.
    const everything = new Requirements(session, NOTHING_LIVE);
    for (const assignment of whole.assignments) everything.addAssignment(assignment);
    everything.finish();
    const before = await store.provenance(run.id);
    const matching = matchAnswers(
      await collect(store.trials(run.id)),
      whole,
      before.tasks,
      taskHashesOf(session, whole),
    );
    const { plan, answers } = matching;
    if (answers.length === 0) {
      throw invalidInput("no-tasks", `Run ${run.id} has no trial of any task that its spec lists now.`);
    }

    // An unchanged judge is answered from the journal, so its key is asked for only when it is called.
    const sides = { ...NOTHING_LIVE, judges: options.maxCost !== undefined, lookUps: live };
    await getReady(session, plan, sides, { limit: options.maxCost, spent: 0 });
    const now = await provenanceOf(session, plan);
    const header: RunHeader = {
      ...run.header,
      mode: "rescore",
      parent: run.id,
      invocation: { ...run.header.invocation, judge: options.judge },
      benchmarks: plan.suites.map(({ name, benchmark }) => ({ name, description: benchmark.description })),
      planned: answers.length,
      notes: [...run.header.notes, ...notesOn(run, matching, now)],
    };
    await session.open({ type: "run.start", header, provenance: regraded(before, now, matching) });

    const source = { runId: run.id, toolsets: storedToolsets(session, run.id), isLive: live };
    const results: TrialResult[] = [];
    const regrade = async (trial: StoredAnswer): Promise<void> =>
      void results.push(await rescoreTrial(session, trial, source));
    await schedule(session, answers, regrade, { ceiling: options.concurrency, isPaced: false });
    return await endRun(session, header, results);
  } finally {
    await session.close();
  }
}

/** The answers select the tasks, whose names may have changed, unless one that the run left out cannot be planned. */
function planEveryTask(programs: readonly LoadedProgram[], options: RunOptions): Plan {
  try {
    return planRun(programs, { ...options, tasks: undefined });
  } catch {
    return planRun(programs, options);
  }
}

/** The answers came from the old inputs; only the checks and judges are today's. */
function regraded(before: Provenance, now: Provenance, { inputs }: Matching): Provenance {
  const isJudge = ([name]: [string, unknown]): boolean => name.endsWith(" (judge)");
  const llms = [
    ...Object.entries(before.llms).filter((llm) => !isJudge(llm)),
    ...Object.entries(now.llms).filter(isJudge),
  ];
  const tasks = Array.from(
    inputs,
    ([name, input]) => [name, { input, checks: now.tasks[name]?.checks ?? "" }] as const,
  );
  return { ...before, plugins: now.plugins, llms: Object.fromEntries(llms), tasks: Object.fromEntries(tasks) };
}

function notesOn(run: RunRecord, { answers, inputs, unanswered }: Matching, now: Provenance): string[] {
  const dropped = run.counts.trials - answers.length;
  const reworded = [...inputs].filter(([name, input]) => now.tasks[name]?.input !== input).length;
  const shortfall = shortfallOf(run);
  return [
    `These are the answers of run ${run.id}, graded again.`,
    shortfall?.replace("This run", "That run"),
    dropped > 0 && `Left out: ${dropped} of its trials, whose task is gone from the spec, or too changed to recognise.`,
    unanswered > 0 &&
      !shortfall &&
      !run.header.invocation.tasks &&
      `Not scored: ${unanswered} of today's tasks, which it has no answer to.`,
    reworded > 0 && `The question or set-up of ${reworded} of the tasks has changed since they were answered.`,
  ].filter((note) => typeof note === "string");
}

async function rescoreTrial(session: Session, planned: StoredAnswer, source: Source): Promise<TrialResult> {
  const { identity, assignment, stored } = planned;
  const tries = await storedTries(session, stored.id, source.runId);
  const events = inNewFolder(
    tries.findLast((events) => events.some(({ type }) => type === "trial.end")) ?? [],
    session.directoryOf(identity.id),
  );
  const old = events.find((event) => event.type === "trial.end")?.result as TrialResult;
  const isReusable = ({ type, path, error }: EffectEvent): boolean =>
    !error && (type === "lookup" || phaseOf(path) === "checks");
  const playback = new Playback(
    reusableEffects(events).filter(isReusable),
    { model: "prefer", tools: source.isLive ? "live" : "strict", advice: "Rescore with --live to look it up now." },
    source.toolsets,
  );
  const trial = openTrial(session, planned, playback);
  const { signal } = session.effects;
  const unlock = source.isLive ? await lockFor(session, { ...assignment, uses: [] }, signal) : undefined;
  try {
    for (const event of events) {
      if (event.type === "prepare.end") trial.adopt(event.variables);
      if ("call" in event) trial.nextCall = Math.max(trial.nextCall, event.call + 1);
      if (
        event.path === undefined ||
        event.type === "trial.end" ||
        phaseOf(event.path) === "checks" ||
        phaseOf(event.path) === "cleanup"
      )
        continue;
      const hash = toolsetOf(event);
      if (hash) session.effects.toolsets.add(hash, (await source.toolsets(hash)) ?? []);
      const copy: TrialEventBody = isEffect(event)
        ? { ...event, replayed: true }
        : event.type === "trial.start"
          ? { ...event, identity }
          : event;
      trial.write(event.path, copy);
    }
    const outcome: Grade =
      old.answer === null
        ? ungraded(assignment, old.stop, old.error ?? undefined, old.checks[0]?.reason)
        : await grade(trial, assignment, old.answer, signal);
    return await finish(trial, planned, outcome, old.ms);
  } finally {
    await trial.close().finally(unlock);
  }
}

/** Look-ups are keyed with the trial's folder hidden, so the old folder must read as the new one. */
function inNewFolder(events: JournalEvent[], directory: string): JournalEvent[] {
  const old = events.find((event) => event.type === "trial.start")?.directory;
  return mapStrings(events, (text) =>
    restorePlaces(hidePlaces(text, { project: "", trial: old }), { project: "[path:project]", trial: directory }),
  );
}
