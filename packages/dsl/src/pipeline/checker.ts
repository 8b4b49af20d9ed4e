import { closest, withGuess } from "../closest.js";
import type { Problem, Range } from "../diagnostic.js";
import { fieldOf, fits, itemOf, type Types } from "../type-relations.js";
import { typeOfValue } from "../type-sources.js";
import { type Type, types } from "../type.js";
import type { Value } from "../value.js";
import { bindArguments } from "./bind-arguments.js";
import { findMismatch } from "./mismatch.js";
import { checkOp } from "./operands.js";
import { coreOps, ORDERED } from "./ops.js";
import type { Plan, PlannedStep, PlannedTest } from "./plan.js";
import { printStep } from "./printer.js";
import type { FunctionDefinition } from "./signatures.js";
import { isBuiltIn, type StepDefinition } from "./steps/definition.js";
import { any, calls, collect, foreach, where } from "./steps/flow.js";
import { coreFunctions } from "./steps/index.js";
import { orderingSteps } from "./steps/lists.js";
import { get } from "./steps/structure.js";
import type { Argument, Condition, PipelineProblem, Step, Test } from "./syntax.js";

export interface CheckerOptions {
  input?: Type | undefined;
  functions?: readonly FunctionDefinition[] | undefined;
  /** Takes precedence over all other steps, for a dialect such as the cleanup arguments'. */
  dialect?: (name: string) => FunctionDefinition | undefined;
  /** Sees what flows into each step. */
  onStep?: (step: Step, input: Type, many: boolean) => void;
}

type Call = Extract<Step, { kind: "call" }>;

/** Brackets are shorthand for `at` and `slice`. */
function asCall(step: Exclude<Step, { kind: "invalid" | "variable" }>): Call {
  if (step.kind === "call") return step;
  const { range } = step;
  const [name, bounds] = step.kind === "index" ? ["at", [step.index]] : ["slice", [step.from ?? 0, step.to]];
  const args = bounds.flatMap((bound) => (bound === undefined ? [] : [{ text: String(bound), quoted: false, range }]));
  return { kind: "call", name, args, range };
}

/** Lists are ordered by their items, at any depth. */
const innermost = (type: Type): Type => (type.kind === "list" && !type.nullable ? innermost(type.item) : type);

/** Resolves names and follows types through the steps. After a mistake the type is unknown, so that none is reported twice. */
export function checkSteps(
  outermost: readonly Step[],
  options: CheckerOptions,
): { plan: Plan; problems: PipelineProblem[] } {
  const problems: PipelineProblem[] = [];
  const functions = [...coreFunctions, ...(options.functions ?? [])];

  function report(code: string, text: string | Pick<Problem, "message" | "suggestion">, range: Range): undefined {
    problems.push({ severity: "error", code, ...(typeof text === "string" ? { message: text } : text), range });
  }

  function expectType(type: Type, wanted: Types, lead: string, range: Range, advice = ""): void {
    const problem = findMismatch(type, wanted, "type-mismatch", lead);
    if (problem) problems.push({ ...problem, message: problem.message + advice, range });
  }

  function resolve({ name, range: { start } }: Call): StepDefinition | undefined {
    const range = { start, end: start + name.length };
    const [found, ...rivals] = new Set(functions.filter((definition) => definition.name === name));
    if (rivals.length) return report("duplicate-function", `Two functions are named \`${name}\`.`, range);
    const guess = (): string | undefined => {
      const names = functions.map((definition) => definition.name);
      // A path as other tools write it, such as `json.city`.
      const [head = "", ...keys] = name.split(".");
      if (keys.length && names.includes(head)) return [head, ...keys.map((key) => `get(${key})`)].join(" -> ");
      return closest(name, names);
    };
    return (
      options.dialect?.(name) ??
      found ??
      report("unknown-function", withGuess(`There is no step \`${name}\``, guess()), range)
    );
  }

  function typeOfKey(record: Type, { text: key, quoted, range }: Argument): Type {
    const field = fieldOf(record, key);
    if (field || record.kind !== "record") return field ?? types.unknown;
    const keys = Object.keys(record.fields);
    const guess = closest(key, keys);
    if (guess === undefined && record.open) return types.unknown;
    const listing =
      guess === undefined && keys.length
        ? `, only ${keys
            .slice(0, 8)
            .map((name) => `\`${name}\``)
            .join(", ")}${keys.length > 8 ? ", …" : ""}`
        : "";
    problems.push({
      severity: record.suggested || record.open ? "warning" : "error",
      code: "unknown-key",
      ...withGuess(`The ${record.suggested ? "sample" : "record"} has no key \`${key}\`${listing}`, guess),
      ...(quoted && guess !== undefined && { suggestion: JSON.stringify(guess) }),
      range,
    });
    return types.unknown;
  }

  function checkTest({ negated, subject: steps, comparison }: Test, input: Type, range: Range): PlannedTest {
    const subject = checkPipeline(steps, input);
    if (!comparison) {
      if (steps.length)
        expectType({ ...subject.output, nullable: false }, types.boolean, "A condition without an op needs", range);
      else report("pipeline-syntax", "A condition is missing here.", range);
      return { negated, subject };
    }
    const op = coreOps.find(({ name }) => name === comparison.op)!;
    const { operand } = comparison;
    if ("literal" in operand) {
      const { problems: found, ...operands } = checkOp(op, { value: operand.literal }, subject.output);
      for (const { path: _, ...problem } of found) problems.push({ ...problem, range: comparison.range });
      return { negated, subject, comparison: { op, operands } };
    }
    const [first] = operand.steps;
    if (
      first?.kind === "call" &&
      printStep(first) === first.name &&
      !functions.some(({ name }) => name === first.name)
    ) {
      report("unknown-function", withGuess("Text needs quotes here", `"${first.name}"`), first.range);
      return { negated, subject };
    }
    const operands = checkSingle(operand.steps, input, comparison.range);
    if (op.actual) expectType(subject.output, op.actual, `\`${op.name}\` needs`, comparison.range);
    if (/^[<>]/.test(op.name))
      expectType(
        operands.output,
        subject.output.kind === "unknown" ? ORDERED : subject.output,
        `\`${op.name}\` needs`,
        comparison.range,
      );
    return { negated, subject, comparison: { op, operands } };
  }

  function checkSingle(steps: Step[], input: Type, range: Range): Plan {
    const plan = checkPipeline(steps, input);
    if (plan.many) report("many-values", "This pipeline must give one value; end it with `collect`.", range);
    return plan;
  }

  function checkNested(
    nested: Condition,
    { parameters }: FunctionDefinition,
    item: Type,
    range: Range,
  ): Partial<PlannedStep> {
    if (parameters?.[0]?.kind === "condition") {
      return { condition: nested.map((tests) => tests.map((test) => checkTest(test, item, range))) };
    }
    const [test, ...others] = nested.flat();
    if (others.length || test!.negated || test!.comparison)
      report("invalid-argument", "This step takes a pipeline, not a condition.", range);
    return { pipeline: checkSingle(test!.subject, item, range) };
  }

  /** Adds the step to the plan, and returns its output type. */
  function checkCall(call: Call, label: string, definition: StepDefinition, plan: Plan): Type {
    const { range } = call;
    const { output: input, many } = plan;
    const isQuantifier = definition === any && !call.nested;
    plan.oneIsEnough = isQuantifier;
    if (isQuantifier && many) return input;
    const spreads = definition === foreach || isQuantifier;
    const role = spreads
      ? "spread"
      : definition === collect
        ? "collect"
        : definition === where && many
          ? "filter"
          : "apply";
    plan.many = spreads || (many && role !== "collect");

    const wanted = (role !== "filter" && definition.input) || types.unknown;
    const suits = fits(input, wanted);
    const advice = suits
      ? ""
      : many && fits(types.list(input), wanted)
        ? " Put `collect` before it."
        : input.kind === "text" && (input.holds ? fits(input.holds, wanted) : definition === get)
          ? " Put `json` before it."
          : "";
    expectType(input, wanted, `\`${definition.name}\` needs`, range, advice);
    const known = !suits
      ? types.unknown
      : input.nullable && !fits(types.null, wanted)
        ? { ...input, nullable: false }
        : input;

    const args = bindArguments(definition, call, problems);
    if (!args) return definition.output ?? types.unknown;
    const item = role === "filter" ? known : itemOf(known);
    const nested = call.nested && checkNested(call.nested, definition, item, range);
    plan.steps.push({ role, definition, args, label, range, ...nested });

    if (spreads) return item;
    if (definition === get) return typeOfKey(known, call.args[0]!);
    const projected = nested?.pipeline?.output;
    if (orderingSteps.includes(definition))
      expectType(innermost(projected ?? item), ORDERED, `\`${definition.name}\` orders`, range);
    const argument =
      definition.parameters?.[0]?.kind === "value" && args.length ? typeOfValue(args[0] as Value) : projected;
    return (isBuiltIn(definition) && definition.infer?.(known, argument)) || (definition.output ?? types.unknown);
  }

  function checkPipeline(steps: readonly Step[], input: Type): Plan {
    const plan: Plan = { steps: [], output: input, many: false, oneIsEnough: false, readsCalls: false };
    for (const step of steps) {
      options.onStep?.(step, plan.output, plan.many);
      if (plan.oneIsEnough) report("misplaced-step", "Nothing may follow `any` without a condition.", step.range);
      plan.oneIsEnough = false;
      if (step.kind === "variable") report("misplaced-step", "`$` may only start a cleanup's argument.", step.range);
      const call = step.kind === "invalid" || step.kind === "variable" ? undefined : asCall(step);
      const definition = call && resolve(call);
      if (definition === calls) {
        if (step === outermost[0]) plan.readsCalls = true;
        else report("misplaced-step", "`calls` must be the first step.", step.range);
      }
      plan.output = definition ? checkCall(call, printStep(step), definition, plan) : types.unknown;
    }
    return plan;
  }

  return { plan: checkPipeline(outermost, options.input ?? types.unknown), problems };
}
