import { messageOf, reject } from "./unsuitable.js";
import type { Value, ValueRecord } from "./value.js";

/** Everything that walks a value recurses, so deeper values are refused at the door. */
export const MAX_DEPTH = 500;
const MAX_DIGITS = 4300;
const PREVIEW_LENGTH = 200;

export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  const children: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return room === 0 || children.some((child) => isTooDeep(child, room - 1));
}

/** An integer as a number where that is exact. */
export function narrowInteger(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

/** `rounded` and `quoted` are one document, read without and with quotes around its long integers. */
function restoreIntegers(rounded: Value, quoted: Value): Value {
  if (typeof rounded === "number" && typeof quoted === "string") {
    if (quoted.length > MAX_DIGITS) throw new SyntaxError(`An integer has over ${MAX_DIGITS} digits`);
    return narrowInteger(BigInt(quoted));
  }
  if (typeof rounded === "object" && rounded !== null) {
    const children = rounded as ValueRecord;
    for (const key of Object.keys(children)) {
      children[key] = restoreIntegers(children[key]!, (quoted as ValueRecord)[key]!);
    }
  }
  return rounded;
}

/** `JSON.parse`, with a `bigint` for each integer beyond 2^53. Throws a `SyntaxError`. */
export function parseJson(text: string): Value {
  const value = JSON.parse(text) as Value;
  if (text.length > 2 * MAX_DEPTH && isTooDeep(value)) throw new SyntaxError(`It nests over ${MAX_DEPTH} levels deep`);
  if (!/(?<![\d."])\d{16}/.test(text)) return value;
  const quoted = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    token.length > 15 && /^-?\d+$/.test(token) ? `"${token}"` : token,
  );
  return restoreIntegers(value, JSON.parse(quoted) as Value);
}

/** `JSON.stringify`, with each `bigint` written as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    // The mark is random so that no text in the value can imitate it.
    const mark = `integer${Math.random()}`;
    const marked = JSON.stringify(
      value,
      (_, item: unknown) => (typeof item === "bigint" ? mark + item + mark : item),
      indent,
    );
    return marked.replaceAll(`"${mark}`, "").replaceAll(`${mark}"`, "");
  }
}

/** Text as it is, and any other value as JSON. */
export function textOfValue(value: unknown): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

/** The start of a value's JSON, for messages. */
export function preview(value: unknown): string {
  const json = typeof value === "number" || value === undefined ? String(value) : stringifyJson(value);
  if (json.length <= PREVIEW_LENGTH) return json;
  // Half of a secret would escape redaction, so a word that may be one is left out whole.
  const rest = /^[\w+/=.~-]*/.exec(json.slice(PREVIEW_LENGTH, 2 * PREVIEW_LENGTH))![0].length;
  const half = rest > 0 && rest < PREVIEW_LENGTH ? /[\w+/=.~-]+$/ : /\p{Cs}$/u;
  return `${json.slice(0, PREVIEW_LENGTH).replace(half, "")}…`;
}

function strip(text: string, character: RegExp): string {
  let [start, end] = [0, text.length];
  while (start < end && character.test(text[start]!)) start++;
  while (start < end && character.test(text[end - 1]!)) end--;
  return text.slice(start, end);
}

// Python's whitespace, which MCP-Universe's verdicts depend on.
const trimBlanks = (text: string): string => strip(text, /[^\S\ufeff]|[\x1c-\x1f\x85]/);

/** The body of the only fenced block. With two, nobody knows which is the answer. */
function onlyFencedBlock(text: string): string | undefined {
  const [opening, closing, another] = text.matchAll(/(?<![`~])(?:`{3,}|~{3,})(?:[\w+-]*(?=[ \t]*(?:\r?\n|$)))/g);
  return opening && closing && !another ? text.slice(opening.index + opening[0].length, closing.index) : undefined;
}

/** The same, for a record or a list whose fences share its line. Fences inside broken JSON are only its text. */
function onlyInlineBlock(text: string): string | undefined {
  const [before = "", body, after, another] = text.split("```", 4);
  if (after === undefined || another !== undefined || /^\s*[[{]/.test(before)) return undefined;
  return /^(?:json)?\s*([[{][^]*)/i.exec(body!)?.[1];
}

/** What the `json` step does: reads an answer that is JSON, or has one fenced block of it. Throws `UnsuitableValue`. */
export function readJsonAnswer(text: string): Value {
  const bare = trimBlanks(trimBlanks(strip(trimBlanks(text), /`/)).replace(/^json/, ""));
  let cause = "";
  for (const find of [() => bare, () => onlyFencedBlock(text) ?? onlyInlineBlock(text)]) {
    const candidate = find();
    try {
      if (candidate !== undefined) return parseJson(candidate);
    } catch (error) {
      // Of prose there is no more to say. The engine's message may quote the text again, which is cut off here.
      const problem = messageOf(error).replace(/,? (\.{3})?"[^]*is not valid JSON$/, "");
      cause = /^\s*[[{\d]/.test(candidate!) ? ` (${problem.replace(/\s+/g, " ")})` : "";
    }
  }
  return reject(`Expected JSON, but got ${preview(text)}${cause}.`);
}
