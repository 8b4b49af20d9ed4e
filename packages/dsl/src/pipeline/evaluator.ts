import { preview } from "../json.js";
import { formatType, hasType } from "../type-relations.js";
import { types } from "../type.js";
import { reject } from "../unsuitable.js";
import { isRecord, type Value } from "../value.js";
import { type Operands, readOperands } from "./operands.js";
import type { Plan, PlannedStep, PlannedTest } from "./plan.js";
import { isStepError, StepError } from "./step-error.js";
import { isBuiltIn, WrongType } from "./steps/definition.js";
import type { Predicate } from "./steps/flow.js";
import { get, len } from "./steps/structure.js";

type Single = (value: Value) => Value;
type Many = (value: Value) => Value[];

function refuse(step: PlannedStep, value: Value): never {
  throw new StepError(step, value, new WrongType(value, step.definition.input!));
}

function attributed<Result>(step: PlannedStep, run: (value: Value) => Result): (value: Value) => Result {
  return (value) => {
    try {
      return run(value);
    } catch (error) {
      throw isStepError(error) ? error : new StepError(step, value, error);
    }
  };
}

function compileTest({ negated, subject, comparison }: PlannedTest): Predicate {
  const values = compilePlan(subject);
  const source = comparison?.operands;
  const other = source && "steps" in source ? compileSingle(source) : undefined;

  function holds(actual: Value, item: Value): boolean {
    if (!comparison) {
      if (actual !== null && typeof actual !== "boolean") throw new WrongType(actual, types.boolean);
      return actual === true;
    }
    const { op } = comparison;
    if (op.actual && !hasType(actual, op.actual)) throw new WrongType(actual, op.actual);
    if (!other) return op.run(actual, source as Operands).passed;
    const operands = readOperands(op, { value: other(item) });
    return operands.problems[0] ? reject(operands.problems[0].message) : op.run(actual, operands).passed;
  }

  return (item) => {
    const all = values(item);
    const passes = (actual: Value): boolean => holds(actual, item);
    return negated !== (subject.oneIsEnough ? all.some(passes) : all.length > 0 && all.every(passes));
  };
}

function compileCondition(condition: PlannedTest[][]): Predicate {
  const alternatives = condition.map((tests) => tests.map(compileTest));
  return (item) => alternatives.some((tests) => tests.every((test) => test(item)));
}

function compileSingle(plan: Plan): Single {
  const run = compilePlan(plan);
  return (value) => run(value)[0]!;
}

function compileApply(step: PlannedStep): Single {
  const { definition, condition, pipeline } = step;
  // The two commonest steps skip the general wrapper.
  if (definition === len) return (value) => (Array.isArray(value) ? value.length : refuse(step, value));
  const key = step.args[0] as string;
  if (definition === get && !(key in Object.prototype)) {
    return (value) => (isRecord(value) ? (value[key] ?? null) : refuse(step, value));
  }
  const args = (
    condition ? [compileCondition(condition)] : pipeline ? [compileSingle(pipeline)] : step.args
  ) as Value[];
  const { input, output = types.unknown } = definition;
  const isTrusted = isBuiltIn(definition);
  return attributed(step, (value) => {
    if (input && !hasType(value, input)) refuse(step, value);
    const result = definition.run(value, ...args);
    if (isTrusted || (result !== undefined && !(result instanceof Promise) && hasType(result, output))) return result;
    throw new TypeError(
      `It must return ${output.kind === "unknown" ? "JSON" : formatType(output)} at once, but returned ${preview(result)}.`,
    );
  });
}

function chain(steps: Single[]): Single {
  if (steps.length < 2) return steps[0] ?? ((value) => value);
  const first = chain(steps.slice(0, steps.length >> 1));
  const second = chain(steps.slice(steps.length >> 1));
  return (value) => second(first(value));
}

/** Says which of several values a step refused. */
function numbered(error: unknown, index: number, count: number): unknown {
  if (isStepError(error) && count > 1) error.message += ` (Value ${index + 1} of ${count}.)`;
  return error;
}

function mapAll(values: Value[], apply: Single): Value[] {
  const results = new Array<Value>(values.length);
  let index = 0;
  try {
    for (; index < values.length; index++) results[index] = apply(values[index]!);
  } catch (error) {
    throw numbered(error, index, values.length);
  }
  return results;
}

function compileFlow(step: PlannedStep): (values: Value[]) => Value[] {
  if (step.role === "collect") return (values) => [values];
  if (step.role === "filter") {
    const meets = attributed(step, compileCondition(step.condition!));
    return (values) => values.filter(meets);
  }
  const itemsOf: Single = (value) => (Array.isArray(value) ? value : refuse(step, value));
  return (values) => (mapAll(values, itemsOf) as Value[][]).flat();
}

/** Turns a plan without errors into closures. Each run of one-to-one steps becomes a single pass over the values. */
export function compilePlan({ steps }: Plan): Many {
  let next = 0;
  function takeApplies(): Single {
    const applies: Single[] = [];
    while (steps[next]?.role === "apply") applies.push(compileApply(steps[next++]!));
    return chain(applies);
  }

  const head = takeApplies();
  let run: Many = (value) => [head(value)];
  const spread = steps[next];
  if (spread?.role === "spread") {
    // The first `foreach` has one list, which needs no flattening.
    next++;
    const apply = takeApplies();
    run = (value) => {
      const items = head(value);
      return mapAll(Array.isArray(items) ? items : refuse(spread, items), apply);
    };
  }
  while (next < steps.length) {
    const earlier = run;
    const flow = compileFlow(steps[next++]!);
    const apply = takeApplies();
    run = (value) => mapAll(flow(earlier(value)), apply);
  }
  return run;
}
