import { collect } from "../../collections.js";
import { type EffectEvent, isEffect, Playback } from "../../effects/playback.js";
import { triesOf } from "../../journal/conversation.js";
import type { JournalEvent } from "../../journal/events.js";
import { learnSecrets } from "../../journal/secrets.js";
import { phaseOf } from "../../journal/tally.js";
import { cleanUp } from "../trial/actions.js";
import { judgePath } from "../trial/grading.js";
import type { PlannedTrial } from "../planning/plan.js";
import type { Session } from "../session.js";
import { lockFor, type Memory, openTrial } from "../trial/trial.js";

/** One trial's tries, with secrets restored. */
export async function storedTries(session: Session, trial: string, runId = session.runId): Promise<JournalEvent[][]> {
  const store = await session.services.store.open();
  const events = await collect(store.events(runId, { trial }));
  return triesOf(events.map(({ cursor, ...event }) => session.effects.redactor.restore(event)));
}

/** Reads each stored tool list once, so that trials share it. */
export function storedToolsets(session: Session, runId = session.runId): Playback["toolset"] {
  const known = new Map<string, ReturnType<Playback["toolset"]>>();
  const read: Playback["toolset"] = async (hash) =>
    session.effects.redactor.restore(await (await session.services.store.open()).toolset(runId, hash));
  return (hash) => known.get(hash) ?? known.set(hash, read(hash)).get(hash) ?? read(hash);
}

function has(events: readonly JournalEvent[], ...types: JournalEvent["type"][]): boolean {
  return events.some(({ type }) => types.includes(type));
}

/** Runs the cleanups of a try that died before it could. */
export async function cleanUpAfterCrash(
  session: Session,
  planned: PlannedTrial,
  lastTry: readonly JournalEvent[],
): Promise<void> {
  const { task } = planned.assignment;
  const undos = lastTry.filter((event) => event.type === "cleanup.intent");
  const trial = openTrial(session, planned);
  // Whatever the try left in its folder goes with it.
  if (has(lastTry, "tool.intent", "prepare.start")) trial.directory();
  if (has(lastTry, "cleanup.end") || (task.cleanups.length === 0 && undos.length === 0)) return trial.close();

  const unlock = await lockFor(session, planned.assignment, session.effects.signal, planned.identity.id);
  for (const event of lastTry) {
    if (event.type === "tool" || event.type === "tool.intent") trial.calls.push(event);
    if (event.type === "prepare.end") trial.adopt(event.variables);
    if ("call" in event) trial.nextCall = Math.max(trial.nextCall, event.call + 1);
  }
  learnSecrets(session.effects.redactor, trial.env, () => false);
  await cleanUp(trial, task, undos);
  await trial.close().finally(unlock);
}

/** A try's effects in the order in which they were asked for, without the replies of a judge that gave no verdict. */
export function reusableEffects(events: readonly JournalEvent[]): (EffectEvent & { at: number })[] {
  const checks = events.find((event) => event.type === "trial.end")?.result.checks ?? [];
  const failedJudges = checks.flatMap(({ status }, index) => (status === "errored" ? [judgePath(index)] : []));
  const orderOf = (event: EffectEvent): number => ("call" in event ? event.call : -1);
  return events
    .filter(isEffect)
    .filter(({ path }) => !failedJudges.includes(path))
    .sort((a, b) => orderOf(a) - orderOf(b));
}

/** The time during which any of the effects was under way. */
function busyMs(effects: readonly { at: number; ms: number }[]): number {
  let total = 0;
  let countedFrom = Infinity;
  for (const { at, ms } of effects.toSorted((a, b) => b.at - a.at)) {
    total += Math.max(0, Math.min(at, countedFrom) - (at - ms));
    countedFrom = Math.min(countedFrom, at - ms);
  }
  return total;
}

/** What a new try need not pay for again: the effects that worked, since the last try that may have written. */
export function memoryOf(tries: readonly JournalEvent[][], toolset: Playback["toolset"]): Memory | undefined {
  const readOnly = tries.slice(tries.findLastIndex((events) => has(events, "tool.intent", "prepare.start")) + 1);
  const effects = readOnly.flatMap((events) => {
    // A look-up's result may be the very reason that a check errored.
    const checks = events.find((event) => event.type === "trial.end")?.result.checks ?? [];
    const keepsLookUps = checks.every(({ status }) => status !== "errored");
    return reusableEffects(events)
      .filter(({ replayed, error, type }) => !replayed && type !== "tools.list" && (!error || error.stop))
      .filter(
        ({ path, type }) =>
          phaseOf(path) === "agent" || (phaseOf(path) === "checks" && (keepsLookUps || type === "model")),
      );
  });
  if (effects.length === 0) return undefined;
  return {
    playback: new Playback(effects, { model: "prefer", tools: "prefer", advice: "" }, toolset),
    prepared: [],
    ms: busyMs(beforeAnyFault(readOnly, effects)),
  };
}

/** What followed a fault will go another way once the call works, so its time is not the agent's to answer for. */
function beforeAnyFault<Effect extends EffectEvent & { at: number }>(
  tries: readonly JournalEvent[][],
  effects: readonly Effect[],
): Effect[] {
  const sound = new Set<unknown>(
    tries.flatMap((events) => {
      const fault = events.findIndex(
        (event) => event.type === "tool" && event.error && event.error.code !== "cancelled",
      );
      return fault < 0 ? events : events.slice(0, fault);
    }),
  );
  return effects.filter((effect) => sound.has(effect) && phaseOf(effect.path) === "agent");
}
