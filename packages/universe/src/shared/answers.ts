import {
  isRecord,
  messageOf,
  type OpResult,
  preview,
  UnsuitableValue,
  type Value,
  type ValueRecord,
} from "@alidade/dsl";

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

export const PASSED: OpResult = { passed: true };

/** Ends the check as `failed`: the answer is at fault. */
export function wrong(reason: string): never {
  throw new UnsuitableValue(reason);
}

/** A finite number, given as a number or as plain decimal text. `"nan"`, `"12%"`, `""` and `true` are not numbers. */
export function toNumber(value: unknown): number | undefined {
  const isNumeric =
    typeof value === "number" || typeof value === "bigint" || (typeof value === "string" && DECIMAL.test(value.trim()));
  return isNumeric && Number.isFinite(Number(value)) ? Number(value) : undefined;
}

/** Whether text is blank, or still a slot of an output format, such as `[City name]`, `<id>` or `...`. */
export function isPlaceholder(text: string): boolean {
  return /^(?:\[[^\]]*\]|<[^>]*>|[.…]*)$/.test(text.trim());
}

/** The value under a key of the answer. This and the readers below fail the check when the answer does not fit. */
export function valueAt(answer: Value, key: string): Value {
  if (!isRecord(answer)) return wrong(`Expected an object with \`${key}\`, but got ${preview(answer)}.`);
  return Object.hasOwn(answer, key) ? answer[key]! : wrong(`\`${key}\` is missing.`);
}

function reader<T>(kind: string, read: (value: Value) => T | undefined): (answer: Value, key: string) => T {
  return (answer, key) => {
    const value = valueAt(answer, key);
    return read(value) ?? wrong(`\`${key}\` must be ${kind}, but is ${preview(value)}.`);
  };
}

const filledText = (value: Value): string | undefined =>
  typeof value === "string" && !isPlaceholder(value) ? value : undefined;

export const numberAt = reader<number>("a number", toNumber);
export const textAt = reader<string>("text that is filled in", filledText);
export const recordAt = reader<ValueRecord>("an object", (value) => (isRecord(value) ? value : undefined));
export const listAt = reader<Value[]>("a list", (value) => (Array.isArray(value) ? value : undefined));
export const textsAt = reader<string[]>("a list of texts that are filled in", (value) =>
  Array.isArray(value) && value.every(filledText) ? (value as string[]) : undefined,
);

/** Fails the check unless `text` is JSON. `what` opens the reason, as "The page" does. */
export function jsonIn(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return wrong(`${what} is not JSON: ${messageOf(error)}`);
  }
}
