import { open } from "node:fs/promises";

import { AlidadeError, invalidInput, isAlidadeError, messageOf } from "../errors.js";
import { placeholdersIn } from "../journal/redactor.js";
import { headerSchema, lineSchema, RECORDING_VERSION, type RecordingHeader } from "./format.js";

/** Lines stay text until their trial runs, which keeps a large recording small in memory. */
export interface Recording extends RecordingHeader {
  toolsets: Map<string, string>;
  trials: Map<string, { status: string; stop: string; limit: number | undefined; lines: string[] }>;
  /** The ids of its tasks, by `benchmark/input`. */
  taskIds: Map<string, Set<string>>;
  /** The secrets that it holds placeholders for. */
  secrets: Set<string>;
}

export async function readRecording(path: string, name: string): Promise<Recording> {
  try {
    const file = await open(path);
    return await parseRecording(file.readLines(), name).finally(() => file.close());
  } catch (cause) {
    if (isAlidadeError(cause)) throw cause;
    throw invalidInput("bad-recording", `Cannot read the recording ${name}: ${messageOf(cause)}`, cause);
  }
}

async function parseRecording(lines: AsyncIterable<string> | Iterable<string>, name: string): Promise<Recording> {
  let recording: Recording | undefined;
  let trial: string[] | undefined;
  let number = 0;
  let isWhole = false;
  const refuse = (why: string): AlidadeError => invalidInput("bad-recording", `${name}:${Math.max(number, 1)}: ${why}`);
  const parse = (text: string): unknown => {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw refuse(recording ? `This line is not JSON: ${messageOf(error)}` : NOT_A_RECORDING);
    }
  };

  for await (const raw of lines) {
    number++;
    const text = raw.trim();
    if (text === "") continue;
    if (!recording) {
      recording = {
        ...headerOf(parse(text), refuse),
        toolsets: new Map(),
        trials: new Map(),
        taskIds: new Map(),
        secrets: new Set(),
      };
      continue;
    }
    const { data: line, error } = lineSchema.safeParse(parse(text));
    if (!line)
      throw refuse(
        `This line is damaged: ${[error.issues[0]?.path.join("."), error.issues[0]?.message].filter(Boolean).join(": ")}`,
      );
    for (const secret of placeholdersIn(text)) recording.secrets.add(secret);
    isWhole = line.type === "end";
    if (line.type === "toolset") recording.toolsets.set(line.hash, text);
    else if (line.type === "trial") {
      recording.trials.set(line.id, { status: line.status, stop: line.stop, limit: line.limit, lines: (trial = []) });
      const key = `${line.benchmark}/${line.input}`;
      if (line.task) recording.taskIds.set(key, (recording.taskIds.get(key) ?? new Set()).add(line.task));
    } else if (line.type !== "end" && !trial?.push(text)) throw refuse("This effect belongs to no trial.");
  }
  if (!recording) throw refuse(NOT_A_RECORDING);
  if (!isWhole) throw refuse("The recording is cut off here.");
  return recording;
}

const NOT_A_RECORDING = "This is not a recording. Make one with `alidade run --record`.";

function headerOf(value: unknown, refuse: (why: string) => Error): RecordingHeader {
  const version = headerSchema.pick({ format: true, version: true }).safeParse(value).data?.version;
  if (version !== undefined && version > RECORDING_VERSION) {
    throw refuse(
      `The recording has format version ${version}, and this Alidade reads up to ${RECORDING_VERSION}. Upgrade Alidade.`,
    );
  }
  const { data } = headerSchema.safeParse(value);
  if (!data) throw refuse(NOT_A_RECORDING);
  return data;
}
