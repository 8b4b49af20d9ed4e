import { preview } from "./json.js";
import { reject } from "./unsuitable.js";
import { isRecord, type Value } from "./value.js";

export const isNumber = (value: unknown): value is number | bigint =>
  typeof value === "number" || typeof value === "bigint";

/** Booleans compare as 0 and 1, as they do in MCP-Universe. */
const isNumeric = (value: unknown): value is number | bigint | boolean => isNumber(value) || typeof value === "boolean";

/** The equality of the `=` op: deep, exact, and blind to the order of keys. */
export function equal(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (isNumeric(a)) return isNumeric(b) && a <= b && a >= b;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => equal(item, b[index]!));
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key]!, b[key]!));
}

/** Negative when `a` comes first. Text is ordered by code point, and lists by their first difference. */
export function compare(a: Value, b: Value): number {
  if (isNumeric(a) && isNumeric(b)) return a < b ? -1 : a > b ? 1 : a >= b ? 0 : NaN;
  if (typeof a === "string" && typeof b === "string") {
    let index = 0;
    while (index < a.length && a[index] === b[index]) index++;
    return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    const index = a.findIndex((item, at) => at < b.length && !equal(item, b[at]!));
    return index < 0 ? a.length - b.length : compare(a[index]!, b[index]!);
  }
  return reject(`Cannot order ${preview(a)} and ${preview(b)}.`);
}

/** Text that two values share exactly when they are equal, so that sets take linear time. */
export function identity(value: Value, booleansAreNumbers = true): string {
  const of = (child: Value): string => identity(child, booleansAreNumbers);
  if (Array.isArray(value)) return `[${value.map(of).join()}]`;
  if (isRecord(value)) {
    return `{${Object.keys(value)
      .sort()
      .map((key) => of(key) + of(value[key]!))
      .join()}}`;
  }
  if (typeof value === "string") return JSON.stringify(value);
  const isInteger = Number.isInteger(value) || (booleansAreNumbers && typeof value === "boolean");
  return String(isInteger ? BigInt(value as number) : value);
}
