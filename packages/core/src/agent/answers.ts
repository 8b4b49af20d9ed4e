import { isRecord, parseJson, stringifyJson, textOfValue, type Value, type ValueRecord } from "@alidade/dsl";

import type { AgentInput } from "../effects/scope.js";

const OBJECT_START = /\{\s*"/g;
const FENCED = /```(?:json)?[ \t]*\r?\n([^]*?)```/i;

/** Drops the `<think>` block with which some open models begin a reply. */
export function withoutThinking(text: string): string {
  // Some chat templates write the opening tag themselves, which leaves only the closing one, on a line of its own.
  const thinks = text.trimStart().startsWith("<think>") || (text.includes("\n</think>\n") && !text.includes("<think>"));
  if (!thinks) return text;
  const end = text.indexOf("</think>");
  return end < 0 ? "" : text.slice(end + "</think>".length).trimStart();
}

function tryParse(text: string): Value | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString && character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) return at + 1;
  }
  return undefined;
}

/** Outermost objects only: what is inside a broken or cut one must not pass for the reply. */
function* objectsIn(text: string): Generator<string> {
  let end: number | undefined = 0;
  for (const { index } of text.matchAll(OBJECT_START)) {
    if (index < end) continue;
    end = endOfObject(text, index);
    if (end === undefined) return;
    yield text.slice(index, end);
  }
}

function* candidatesIn(text: string): Generator<string> {
  yield text;
  const fence = FENCED.exec(text);
  // A fence may be inside a string of an object that starts earlier.
  const fenceComesFirst = fence !== null && text.slice(0, fence.index).search(OBJECT_START) < 0;
  if (fenceComesFirst) yield fence[1] ?? "";
  yield* objectsIn(text);
}

/** The first acceptable JSON in a reply: all of it, a fenced block or an object amid prose. Nothing is repaired. */
export function parseReplyJson(text: string, accept: (value: Value) => boolean = () => true): Value | undefined {
  for (const candidate of candidatesIn(withoutThinking(text).trim())) {
    const value = tryParse(candidate);
    if (value !== undefined && accept(value)) return value;
  }
  return undefined;
}

/** The top-level keys that the answer was asked to have. */
export function formatKeysOf({ outputFormat, outputSchema }: Omit<AgentInput, "question">): string[] {
  const format = typeof outputFormat === "string" ? parseReplyJson(outputFormat) : outputFormat;
  return [format, outputSchema?.properties].flatMap((shape) => (isRecord(shape) ? Object.keys(shape) : []));
}

function hasKey(value: Value | undefined, key: string): boolean {
  return isRecord(value) && Object.hasOwn(value, key);
}

/** The answer in a final reply: its text, or what a `{thought, answer}` envelope holds. */
export function answerOf(reply: string, format: Omit<AgentInput, "question">): string {
  const text = withoutThinking(reply);
  if (!text.includes('"thought"')) return text;
  const keys = formatKeysOf(format);
  const envelope = parseReplyJson(text, (value) => hasKey(value, "thought") && hasKey(value, "answer"));
  if (envelope === undefined || keys.includes("thought")) return text;

  const { thought, ...rest } = envelope as ValueRecord;
  const { answer = null } = rest;
  const inner = typeof answer === "string" ? parseReplyJson(answer) : answer;
  if (keys.includes("answer") && !hasKey(inner, "answer")) return stringifyJson(rest);
  return textOfValue(answer);
}
