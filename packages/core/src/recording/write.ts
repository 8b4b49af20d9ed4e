import { constants, createWriteStream, existsSync } from "node:fs";
import { access, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";

import { collect } from "../collections.js";
import { hidePlaces, type Places } from "../effects/keys.js";
import { isEffect } from "../effects/playback.js";
import { AlidadeError, messageOf } from "../errors.js";
import { toolsetOf, triesOf } from "../journal/conversation.js";
import type { JournalEvent } from "../journal/events.js";
import { mapStrings } from "../journal/redactor.js";
import { phaseOf } from "../journal/tally.js";
import { inChunks } from "../reports/chunks.js";
import type { Store } from "../store/store.js";
import { RECORDING_FORMAT, RECORDING_VERSION, type RecordedEvent, type RecordingHeader } from "./format.js";
import { limitBehind } from "./limit.js";

interface RecordedSuite {
  project: string;
  timeLimit: number | undefined;
  tokenLimit: number | undefined;
}

/** Finds out before the run, not after it, that the file cannot be written or is not ours to replace. */
export async function checkRecordable(file: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await access(dirname(file), constants.W_OK);
    if (!existsSync(file)) return;
    const existing = await open(file);
    const { buffer, bytesRead } = await existing.read({ length: 200 }).finally(() => existing.close());
    if (bytesRead > 0 && !buffer.includes(RECORDING_FORMAT)) throw new Error("it exists, and is not a recording");
  } catch (cause) {
    throw cannotRecord(file, cause, true);
  }
}

function cannotRecord(file: string, cause: unknown, invalidInput = false): AlidadeError {
  return new AlidadeError("cannot-record", `Cannot record to ${file}: ${messageOf(cause)}.`, { cause, invalidInput });
}

/** Writes a stored run's effects as JSON Lines. The file appears whole or not at all. */
export async function writeRecording(
  file: string,
  store: Store,
  runId: string,
  suiteOf: (benchmark: string) => RecordedSuite,
): Promise<void> {
  const partial = `${file}.${runId}.partial`;
  async function* text(): AsyncGenerator<string> {
    for await (const line of linesOf(store, runId, suiteOf)) yield `${JSON.stringify(line)}\n`;
  }
  try {
    await pipeline(inChunks(text()), createWriteStream(partial));
    await rename(partial, file);
  } catch (cause) {
    throw cannotRecord(file, cause);
  } finally {
    await rm(partial, { force: true });
  }
}

async function* linesOf(
  store: Store,
  runId: string,
  suiteOf: (benchmark: string) => RecordedSuite,
): AsyncGenerator<unknown> {
  const { agents, invocation } = (await store.run(runId)).header;
  const { cwd, specs, servers, ...options } = invocation;
  yield { format: RECORDING_FORMAT, version: RECORDING_VERSION, agents, options } satisfies RecordingHeader;
  const { tasks } = await store.provenance(runId);
  const written = new Set<string>();
  for await (const { id, benchmark, agent, task, attempt, status, stop } of store.trials(runId)) {
    const stored = await collect(store.events(runId, { trial: id }));
    const events = triesOf(stored).findLast((events) => events.some(({ type }) => type === "trial.end")) ?? [];
    const start = events.find((event) => event.type === "trial.start");
    const places: Places = { project: suiteOf(benchmark).project, trial: start?.directory };
    const portable = <T>(line: T): T => mapStrings(line, (text) => hidePlaces(text, places));
    const effects = inStableOrder(events);
    for (const event of effects) {
      const hash = toolsetOf(event);
      if (!hash || written.has(hash)) continue;
      written.add(hash);
      yield portable({ type: "toolset", hash, tools: await store.toolset(runId, hash) });
    }
    yield {
      type: "trial",
      benchmark,
      agent,
      task,
      input: tasks[`${benchmark}/${task}`]?.input,
      attempt,
      status,
      stop,
      limit: limitBehind(stop, suiteOf(benchmark)),
      id,
    };
    yield* effects.map(portable);
  }
  yield { type: "end" };
}

/** Concurrent steps finish in any order, so effects are grouped by path and their calls numbered again. */
function inStableOrder(events: readonly (JournalEvent & { cursor: number })[]): RecordedEvent[] {
  const kept = events
    .filter((event) => isEffect(event) || event.type === "prepare.end")
    .filter((event) => !("local" in event) && !("error" in event && event.error?.code === "cancelled"))
    .filter(
      ({ type, path }) => type === "prepare.end" || ["agent", "checks"].includes(phaseOf(path)),
    ) as (RecordedEvent & { cursor: number })[];
  const order = (event: RecordedEvent): [string, number, string] => [
    event.path,
    "call" in event ? event.call : -1,
    "key" in event ? event.key : "",
  ];
  const sorted = kept.toSorted((a, b) => {
    const [[pathA, callA, keyA], [pathB, callB, keyB]] = [order(a), order(b)];
    return compare(pathA, pathB) || callA - callB || compare(keyA, keyB);
  });
  const numbers = new Map(
    sorted.flatMap((event) => (event.type === "model" ? [event.call] : [])).map((call, index) => [call, index]),
  );
  return sorted.map(({ type, path, ...event }) => {
    const line: Record<string, unknown> = { type, path, ...event };
    for (const key of ["at", "ms", "trial", "cursor", "replayed", "call"]) delete line[key];
    if (!("cost" in event)) return line;
    return {
      ...line,
      call: numbers.get(event.call),
      request: { ...event.request, after: numbers.get(event.request.after ?? -1) },
    };
  }) as unknown as RecordedEvent[];
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
