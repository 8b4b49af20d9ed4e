import { isEffect, Playback } from "../effects/playback.js";
import { triesOf } from "../journal/conversation.js";
import type { EventOf, JournalEvent } from "../journal/events.js";
import { learnSecrets } from "../journal/secrets.js";
import { phaseOf } from "../journal/tally.js";
import { cleanUp } from "./actions.js";
import type { PlannedTrial } from "./plan.js";
import type { Session } from "./session.js";
import { lockFor, type Memory, openTrial } from "./trial.js";

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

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

/** What a new try need not pay for again: the effects that worked, since the last try that may have written. */
export function memoryOf(tries: readonly JournalEvent[][], toolset: Playback["toolset"]): Memory | undefined {
  const readOnly = tries.slice(tries.findLastIndex((events) => has(events, "tool.intent", "prepare.start")) + 1);
  const effects = readOnly.flatMap((events) => {
    // A judge's reply may be the very reason that the try errored.
    const ending = events.find((event): event is EventOf<"trial.end"> => event.type === "trial.end");
    const keepsChecks = !ending?.result.checks.some(({ status }) => status === "errored");
    return events
      .filter(isEffect)
      .filter(({ replayed, error, type }) => !replayed && type !== "tools.list" && (!error || error.stop))
      .filter(({ path }) => phaseOf(path) === "agent" || (keepsChecks && phaseOf(path) === "checks"));
  });
  if (effects.length === 0) return undefined;
  return { playback: new Playback(effects, { model: "prefer", tools: "prefer", advice: "" }, toolset), prepared: [] };
}
