import { compare, equal, identity, isNumber } from "../compare.js";
import type { Problem, ValuePath } from "../diagnostic.js";
import { analyzeSchema } from "../json-schema/mistakes.js";
import { validateSchema } from "../json-schema/validate.js";
import { preview } from "../json.js";
import { compilePattern, type Pattern } from "../pattern/pattern.js";
import { itemOf, kindOf, type Types } from "../type-relations.js";
import { typeOfSchema } from "../type-sources.js";
import { type Type, types } from "../type.js";
import { messageOf, reject } from "../unsuitable.js";
import { isRecord, type JsonSchema, type Value } from "../value.js";
import { findMismatch } from "./mismatch.js";
import type { OpDefinition, OpResult, Schema } from "./signatures.js";

type Finding = Problem & { path?: ValuePath };

/** A built-in op answers at once, so conditions can use it too. */
export interface CoreOp<Expected = unknown, Args = unknown> extends OpDefinition<Expected, Args> {
  run(actual: Value, context: { expected: Expected; args: Args }): OpResult;
}

/** A Standard Schema from a function that throws on a bad value. */
function schemaOf<Output>(read: (value: Value) => Output): Schema<Output> {
  function validate(value: unknown): { value: Output } | { issues: { message: string }[] } {
    try {
      return { value: read((value ?? null) as Value) };
    } catch (error) {
      return { issues: [{ message: messageOf(error) }] };
    }
  }
  return { "~standard": { validate } };
}

function ofKind<Output>(...kinds: Type["kind"][]): (value: Value) => Output {
  return (value) =>
    kinds.includes(kindOf(value))
      ? (value as Output)
      : reject(`Expected ${kinds.join(" or ")}, but got ${preview(value)}`);
}

export const ORDERED = [types.number, types.boolean, types.text, types.list()];
const orderedValue = schemaOf(ofKind<Value>("number", "boolean", "text", "list"));
const listValue = schemaOf(ofKind<Value[]>("list"));

/** The types of which a value could equal this one. */
function peersOf(value: Value): Type[] {
  if (Array.isArray(value)) return [types.list()];
  if (isRecord(value)) return [types.record()];
  return isNumber(value) || typeof value === "boolean"
    ? [types.number, types.boolean]
    : [value === null ? types.null : types.text];
}

function neverPasses(actual: Type, wanted: Types, name: string, part = "value"): Finding[] {
  if (actual.nullable && [wanted].flat().some(({ kind }) => kind === "null")) return [];
  const lead = `\`${name}\` can pass here only when the ${part} is`;
  const problem = findMismatch({ ...actual, nullable: false }, wanted, "never-passes", lead);
  const lacksStep = part === "value" && actual.kind === "text" && [wanted].flat()[0]?.kind === "number";
  return problem
    ? [{ ...problem, message: problem.message + (lacksStep ? " End the pipeline with `number`." : "") }]
    : [];
}

const neverAmong = (actual: Type, allowed: Value[], name: string, part?: string): Finding[] =>
  allowed.length
    ? neverPasses(actual, [...new Map(allowed.flatMap(peersOf).map((type) => [type.kind, type])).values()], name, part)
    : [];

const op = <Expected = Value, Args = unknown>(definition: CoreOp<Expected, Args>): CoreOp => definition;

function ordering(name: string, meaning: string, holds: (order: number) => boolean): CoreOp {
  return op({
    name,
    description: `The value is ${meaning} \`value\`.`,
    actual: ORDERED,
    expected: orderedValue,
    lint: ({ actual, expected }) => neverAmong(actual, [expected], name),
    run: (actual, { expected }) => ({ passed: holds(compare(actual, expected)) }),
  });
}

function includes(whole: Value[] | string, part: Value): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equal(item, part));
  if (typeof part !== "string") return reject(`Cannot look for ${preview(part)} in text.`);
  // Half of a surrogate pair is not a character of the text.
  return /\p{Cs}/u.test(part)
    ? `\0${[...whole].join("\0")}\0`.includes(`\0${[...part].join("\0")}\0`)
    : whole.includes(part);
}

/** Describes the items that `pool` lacks; empty when there are none. */
function outside(items: Value[], pool: Value[], label: string): string {
  const known = new Set(pool.map((item) => identity(item)));
  const others = items.filter((item) => !known.has(identity(item)));
  return others.length ? `${label}: ${preview(others)}. ` : "";
}

function listOp(name: string, description: string, fault: (actual: Value[], expected: Value[]) => string): CoreOp {
  return op<Value[]>({
    name,
    description,
    actual: types.list(),
    expected: listValue,
    lint: ({ actual, expected }) => neverAmong(itemOf(actual), expected, name, "item"),
    run(actual, { expected }) {
      const reason = fault(actual as Value[], expected).trim();
      return { passed: !reason, reason };
    },
  });
}

const missing = (actual: Value[], expected: Value[]): string => outside(expected, actual, "Missing");
const unexpected = (actual: Value[], expected: Value[]): string => outside(actual, expected, "Unexpected");

function outOfOrder(actual: Value[], expected: Value[]): string {
  let found = 0;
  for (const item of actual) if (found < expected.length && equal(item, expected[found]!)) found++;
  if (found === expected.length) return "";
  return `There is no ${preview(expected[found])}${found ? ` after ${preview(expected[found - 1])}` : ""}.`;
}

interface Tolerance {
  absolute?: number;
  relative?: number;
}

function readTolerance(args: Value): Tolerance {
  const given = Object.entries(ofKind<Tolerance>("record")(args ?? {}));
  const isValid = given.every(
    ([key, size]) => /^(absolute|relative)$/.test(key) && typeof size === "number" && size >= 0,
  );
  if (!isValid) reject("Expected `absolute`, `relative` or both, as numbers from 0 up");
  return given.length ? (args as Tolerance) : { absolute: 1e-9, relative: 1e-6 };
}

/** The built-in ops. Every check has them; they need not be passed as extensions. */
export const coreOps: readonly CoreOp[] = [
  op({
    name: "=",
    description: "The value equals `value`: exactly, at every depth, in any order of keys.",
    lint: ({ actual, expected }) => neverAmong(actual, [expected], "="),
    run: (actual, { expected }) => ({ passed: equal(actual, expected) }),
  }),
  op({
    name: "!=",
    description: "The value does not equal `value`.",
    lint: ({ actual, expected }) =>
      neverAmong(actual, [expected], "=").map(() => ({
        severity: "warning",
        code: "always-passes",
        message: `\`!=\` always passes here, because ${actual.kind} never equals ${preview(expected)}.`,
      })),
    run: (actual, { expected }) => ({ passed: !equal(actual, expected) }),
  }),
  ordering("<", "less than", (order) => order < 0),
  ordering("<=", "at most", (order) => order <= 0),
  ordering(">", "greater than", (order) => order > 0),
  ordering(">=", "at least", (order) => order >= 0),
  op<Value[] | string>({
    name: "in",
    description: "The value is an item of the list, or a part of the text, in `value`.",
    expected: schemaOf(ofKind("list", "text")),
    lint: ({ actual, expected }) => neverAmong(actual, Array.isArray(expected) ? expected : [expected], "in"),
    run: (actual, { expected }) => ({ passed: includes(expected, actual) }),
  }),
  op({
    name: "contain",
    description: "The list has `value` as an item, or the text has it as a part.",
    actual: [types.list(), types.text],
    lint: ({ actual, expected }) =>
      actual.kind === "text" && typeof expected !== "string"
        ? neverPasses(actual, types.list(), "contain")
        : neverAmong(itemOf(actual), [expected], "contain", "item"),
    run: (actual, { expected }) => ({ passed: includes(actual as Value[] | string, expected) }),
  }),
  op<number | bigint, Tolerance>({
    name: "approx",
    description: "The number is within `op_args.absolute` of `value`, or within the fraction `op_args.relative` of it.",
    actual: types.number,
    expected: schemaOf(ofKind("number")),
    args: schemaOf(readTolerance),
    run(actual, { expected, args: { absolute = 0, relative = 0 } }) {
      const size = Math.abs(Number(expected));
      const allowed = Math.max(absolute, relative * size);
      // 1.1 is within 0.1 of 1, though their doubles differ by a little more.
      const rounding = Math.min(allowed, 2 * Number.EPSILON * (size + allowed));
      const gap = Math.abs(Number(actual) - Number(expected));
      return {
        passed: allowed ? gap <= allowed + rounding : equal(actual, expected),
        reason: `The tolerance is ${Number(allowed.toPrecision(6))}.`,
      };
    },
  }),
  op<Pattern>({
    name: "matches",
    description: "The regular expression in `value` matches somewhere in the text.",
    actual: types.text,
    expected: schemaOf((value) => compilePattern(ofKind<string>("text")(value))),
    run: (actual, { expected }) => ({ passed: expected.test(actual as string) }),
  }),
  listOp(
    "set_equals",
    "The list has the same items as `value`, whatever their order and repeats.",
    (actual, expected) => missing(actual, expected) + unexpected(actual, expected),
  ),
  listOp("subset", "Every item of the list is in `value`.", unexpected),
  listOp("superset", "Every item of `value` is in the list.", missing),
  listOp("in_order", "The list has the items of `value` in that order, with any others between.", outOfOrder),
  op<JsonSchema>({
    name: "schema",
    description: "The value is valid under the JSON Schema in `value`.",
    expected: schemaOf(ofKind("record")),
    lint({ actual, expected }) {
      const wanted = typeOfSchema(expected);
      const outline = wanted.kind === "record" ? types.record() : wanted.kind === "list" ? types.list() : wanted;
      return [
        ...analyzeSchema(expected).map((problem) => ({ ...problem, path: ["value", ...problem.path] })),
        ...(wanted.suggested || wanted.nullable ? [] : neverPasses(actual, outline, "schema")),
      ];
    },
    run(actual, { expected }) {
      const messages = validateSchema(expected, actual);
      return { passed: !messages.length, reason: messages.slice(0, 3).join(" ") };
    },
  }),
];
