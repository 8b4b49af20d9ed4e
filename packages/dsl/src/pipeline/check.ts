import { closest, withGuess } from "../closest.js";
import type { Diagnostic, Problem, Range } from "../diagnostic.js";
import { isTooDeep, MAX_DEPTH, preview } from "../json.js";
import { hasType } from "../type-relations.js";
import type { Type } from "../type.js";
import { isUnsuitableValue, messageOf } from "../unsuitable.js";
import type { Value } from "../value.js";
import { planPipeline, throwOnErrors, toDiagnostics, toRunnable } from "./compile.js";
import { checkOp, type Operands, type PathProblem } from "./operands.js";
import { type CoreOp, coreOps } from "./ops.js";
import type { Plan } from "./plan.js";
import type { Check, CompiledCheck, Extensions, OpDefinition, OpResult, Verdict } from "./signatures.js";
import { isStepError } from "./step-error.js";
import { WrongType } from "./steps/definition.js";

/** `path` starts at the check; `within` is a range in its `func`. */
export type CheckProblem = PathProblem & { within?: Range };

export interface CheckOptions<Host = unknown> extends Extensions<Host> {
  /** The type of what the pipeline is given. A reply that holds JSON is `{ kind: "text", holds }`. */
  answer?: Type | undefined;
  /** What the task asks, for an op that holds its arguments against that. */
  question?: string | undefined;
  /** A pass has `got` and `expected` too, where they are short enough to be given whole. */
  describesPasses?: boolean | undefined;
  /** The checks that stand before this one in its task. */
  earlier?: readonly Check[];
}

const MAX_ANSWER_LENGTH = 10_000_000;

/** Names that people bring from other tools, which are too far from ours to be taken for misspellings. */
const FAMILIAR_OPS: Record<string, string> = {
  "==": "=",
  eq: "=",
  equals: "=",
  "<>": "!=",
  "=>": ">=",
  "=<": "<=",
  "~=": "approx",
  regex: "matches",
  json_schema: "schema",
  includes: "contain",
};

/** What follows "Expected", for the ops whose names would not read there. */
const WISHES = new Map([
  ["=", ""],
  ["!=", "anything but "],
  ["in", "a value in "],
  ["contain", "it to contain "],
  ["approx", "about "],
  ["matches", "a match of "],
  ["subset", "a subset of "],
  ["superset", "a superset of "],
  ["set_equals", "the items "],
  ["in_order", "in this order "],
]);

interface PlannedCheck {
  plan: Plan;
  problems: CheckProblem[];
  op?: OpDefinition;
  operands?: Operands;
}

function planCheck<Host>(
  check: Check,
  { answer, question, earlier, functions, ops = [] }: CheckOptions<Host>,
): PlannedCheck {
  const { plan, problems: inPipeline } = planPipeline(check.func, { input: answer, functions });
  const problems = inPipeline.map(({ range, ...problem }): CheckProblem => ({
    ...problem,
    path: ["func"],
    within: range,
  }));
  function reportAt(key: keyof Check, problem: Problem): PlannedCheck {
    return { plan, problems: [...problems, { ...problem, path: [key] }] };
  }
  const name = check.op;
  if (!name) {
    if ((check.value ?? null) === null) return { plan, problems };
    return reportAt("value", {
      severity: "warning",
      code: "unused-value",
      message: "Without an `op`, `value` is never compared.",
    });
  }
  const all = [...coreOps, ...ops] as OpDefinition[];
  const [op, ...rivals] = new Set(all.filter((candidate) => candidate.name === name));
  if (rivals.length)
    return reportAt("op", { severity: "error", code: "duplicate-op", message: `Two ops are named \`${name}\`.` });
  if (!op) {
    const guess = Object.hasOwn(FAMILIAR_OPS, name)
      ? FAMILIAR_OPS[name]
      : closest(
          name,
          all.map((known) => known.name),
        );
    return reportAt("op", { severity: "error", code: "unknown-op", ...withGuess(`There is no op \`${name}\``, guess) });
  }
  const { problems: inOp, ...operands } = checkOp(op, check, plan.output, { func: check.func, question, earlier });
  if (!op.args && coreOps.includes(op as CoreOp) && Object.keys(check.op_args ?? {}).length > 0) {
    const message = `\`${name}\` takes no \`op_args\`, so they have no effect. Use a step, such as \`lower\` or \`trim\`.`;
    inOp.push({ severity: "warning", code: "invalid-op-args", message, path: ["op_args"] });
  }
  return { plan, problems: [...problems, ...inOp], op, operands };
}

export function analyzeCheck<Host>(check: Check, options: CheckOptions<Host> = {}): CheckProblem[] {
  return planCheck(check, options).problems;
}

/** The diagnostics that `compile` or `compileCheck` would throw, with the warnings. */
export function analyze<Host>(
  source: string | Check,
  options: CheckOptions<Host> & { input?: Type } = {},
): Diagnostic[] {
  const check = typeof source === "string" ? { func: source } : source;
  return toDiagnostics(check.func, analyzeCheck(check, { answer: options.input, ...options }));
}

const failed = (reason: string, details?: Partial<Verdict>): Verdict => ({ status: "failed", reason, ...details });

function verdictOfError(error: unknown): Verdict {
  if (!isStepError(error)) return { status: "errored", reason: messageOf(error), cause: error };
  const { status, message: reason, step, value, cause } = error;
  return { status, reason, step, got: preview(value), ...(status === "errored" && { cause }) };
}

/** Throws a `DiagnosticError` that carries every mistake. The function that it returns never rejects. */
export function compileCheck<Host = unknown>(check: Check, options: CheckOptions<Host> = {}): CompiledCheck<Host> {
  const { plan, problems, op, operands } = planCheck(check, options);
  throwOnErrors(check.func, problems);
  const pipeline = toRunnable(plan);
  const step = plan.steps.at(-1)?.label ?? "raw";
  const isCore = coreOps.some((candidate) => candidate === op);
  const expected = isCore || (check.value ?? null) !== null ? preview(check.value ?? null) : undefined;

  async function applyOp(definition: OpDefinition, value: Value, host: Host | undefined): Promise<OpResult> {
    try {
      if (definition.actual && !hasType(value, definition.actual)) throw new WrongType(value, definition.actual);
      const result = await definition.run(value, { ...host, ...operands! });
      if (typeof result?.passed === "boolean") return result;
      throw new TypeError(`\`${definition.name}\` must return { passed }, but returned ${preview(result)}.`);
    } catch (error) {
      if (isUnsuitableValue(error)) return { passed: false, reason: error.message };
      throw error;
    }
  }

  function explain(value: Value, place: string, detail: string | undefined): Verdict {
    const got = preview(value);
    const wish = `${WISHES.get(op!.name) ?? `${op!.name} `}${expected ?? "to pass"}`;
    const summary = `Expected ${wish}, but \`${step}\` gave ${got}${place}.`;
    // A plugin's own sentence says more than its operands do.
    const reason = detail ? (isCore ? `${summary} ${detail}` : detail + place) : summary;
    return failed(reason, { got, step, ...(expected !== undefined && { expected }) });
  }

  function pass(value: Value): Verdict {
    const details = options.describesPasses ? Object.entries({ got: preview(value), expected: op && expected }) : [];
    // A secret that is cut in two can no longer be found and redacted.
    const whole = details.filter(([, text]) => text !== undefined && !text.endsWith("…"));
    return { status: "passed", reason: "", ...Object.fromEntries(whole) };
  }

  return async (answer, trial) => {
    try {
      const input = plan.readsCalls ? trial?.calls : answer;
      if (typeof input === "string" && input.length > MAX_ANSWER_LENGTH)
        return failed(`The answer has over ${MAX_ANSWER_LENGTH} characters.`);
      if (isTooDeep(input)) return failed(`The value nests over ${MAX_DEPTH} levels deep.`);
      const values = pipeline.run(answer, trial);
      if (!values.length)
        return failed(`\`${check.func.trim()}\` gave no values, so nothing was checked.`, { step, got: "[]" });
      const all = plan.many ? values : values[0]!;
      if (!op) return pass(all);
      for (const [index, value] of values.entries()) {
        const { passed, reason } = await applyOp(op, value, trial?.host);
        if (passed && plan.oneIsEnough) return pass(value);
        if (!passed && !plan.oneIsEnough)
          return explain(value, plan.many ? ` (value ${index + 1} of ${values.length})` : "", reason);
      }
      return plan.oneIsEnough ? explain(values, ", of which none passed", undefined) : pass(all);
    } catch (error) {
      return verdictOfError(error);
    }
  };
}
