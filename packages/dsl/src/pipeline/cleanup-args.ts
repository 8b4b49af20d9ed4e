import type { ValuePath } from "../diagnostic.js";
import { parseJson, preview } from "../json.js";
import { types } from "../type.js";
import { messageOf, reject } from "../unsuitable.js";
import { isRecord, type Value, type ValueRecord } from "../value.js";
import type { CheckProblem } from "./check.js";
import { checkSteps } from "./checker.js";
import { throwOnErrors } from "./compile.js";
import { compilePlan } from "./evaluator.js";
import { parsePipeline } from "./parser.js";
import type { FunctionDefinition } from "./signatures.js";
import { step } from "./steps/definition.js";
import { at } from "./steps/lists.js";
import { get } from "./steps/structure.js";
import type { PipelineProblem } from "./syntax.js";

/** The tool call that a cleanup undoes. `response` is its MCP result, absent when nobody saw one. */
export interface CleanupCall {
  arguments: Readonly<Record<string, unknown>>;
  response?: unknown;
}

type Functions = readonly FunctionDefinition[] | undefined;
type Expression = (call: CleanupCall) => Value;

/** A cleanup deletes things, so it must stop at a missing key and never go on with null. */
function lookUp(record: Readonly<Record<string, unknown>>, key: string): Value {
  return Object.hasOwn(record, key) ? (record[key] as Value) : reject(`There is no \`${key}\` in ${preview(record)}.`);
}

function parsePlainJson(text: string): Value {
  try {
    return parseJson(text);
  } catch (error) {
    return reject(messageOf(error));
  }
}

const DIALECT = new Map([
  ["get", step({ ...get, description: "", run: lookUp })],
  ["array", step({ ...at, description: "", name: "array" })],
  ["json", step({ name: "json", description: "", input: types.text, run: parsePlainJson })],
]);

function planExpression(text: string, functions: Functions): { problems: PipelineProblem[]; build: () => Expression } {
  const mistake = (message: string): PipelineProblem => ({
    severity: "error",
    code: "invalid-cleanup-argument",
    message,
    range: { start: 0, end: text.length },
  });
  // `$$` is a dollar sign.
  if (!text.replaceAll("$$", "").includes("$"))
    return { problems: [], build: () => () => text.replaceAll("$$", () => "$") };
  const parsed = parsePipeline(text);
  const [source, ...steps] = parsed.steps;
  const name = source?.kind === "variable" ? source.name : "";
  const { plan, problems } = checkSteps(steps, { functions, dialect: (written) => DIALECT.get(written.toLowerCase()) });
  if (plan.many || plan.readsCalls)
    problems.push(mistake("A cleanup's argument must be one value, taken from its call."));
  return {
    problems: name
      ? [...parsed.problems, ...problems]
      : [mistake("Start with `$name` or `$return`, or write `$$` for a dollar sign.")],
    build() {
      const run = compilePlan(plan);
      return (call) => {
        const start =
          name === "return" ? (call.response ?? reject("The call has no response.")) : lookUp(call.arguments, name);
        return run(start as Value)[0]!;
      };
    },
  };
}

function mapTexts(value: Value, replace: (text: string, path: ValuePath) => Value, path: ValuePath = []): Value {
  if (typeof value === "string") return replace(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapTexts(item, replace, [...path, index]));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, mapTexts(field, replace, [...path, key])]),
  );
}

/** For a cleanup that has a `tool`; without one its arguments are literal. Each `path` starts at `args`. */
export function analyzeCleanupArgs(args: ValueRecord, functions?: Functions): CheckProblem[] {
  const found: CheckProblem[] = [];
  mapTexts(args, (text, path) =>
    found.push(
      ...planExpression(text, functions).problems.map(({ range, ...problem }) => ({ ...problem, path, within: range })),
    ),
  );
  return found;
}

/** Throws a `DiagnosticError`. The function that it returns throws `UnsuitableValue` when the call lacks a value. */
export function compileCleanupArgs(args: ValueRecord, functions?: Functions): (call: CleanupCall) => ValueRecord {
  const expressions = new Map<string, Expression>();
  mapTexts(args, (text) => {
    const { problems, build } = planExpression(text, functions);
    throwOnErrors(text, problems);
    expressions.set(text, build());
    return text;
  });
  return (call) => mapTexts(args, (text) => expressions.get(text)!(call)) as ValueRecord;
}
