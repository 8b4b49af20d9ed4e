import { type Diagnostic, DiagnosticError, hasErrors, type Problem, type Range } from "../diagnostic.js";
import { createLocator } from "../locate.js";
import type { Type } from "../type.js";
import type { Value } from "../value.js";
import { type CheckerOptions, checkSteps } from "./checker.js";
import { compilePlan } from "./evaluator.js";
import { parsePipeline } from "./parser.js";
import type { Plan } from "./plan.js";
import type { CallRecord, Extensions } from "./signatures.js";
import type { PipelineProblem } from "./syntax.js";

export type PipelineOptions = Pick<CheckerOptions, "input" | "functions">;

export interface PipelineAnalysis {
  problems: PipelineProblem[];
  /** The type of each value that it gives. */
  output: Type;
  /** Whether it may give more or fewer than one value. */
  many: boolean;
}

export interface CompiledPipeline {
  /** Always the list of values. Throws a `StepError`. */
  run(value: Value, trial?: { calls?: readonly CallRecord[] | undefined }): Value[];
}

/** The `file` of diagnostics about a pipeline that came from no file. */
const FILE = "pipeline";

export function planPipeline(text: string, options: CheckerOptions): { plan: Plan; problems: PipelineProblem[] } {
  const parsed = parsePipeline(text);
  const { plan, problems } = checkSteps(parsed.steps, options);
  return { plan, problems: [...parsed.problems, ...problems].sort((a, b) => a.range.start - b.range.start) };
}

export function analyzePipeline(text: string, options: PipelineOptions = {}): PipelineAnalysis {
  const { plan, problems } = planPipeline(text, options);
  return { problems, output: plan.output, many: plan.many };
}

/** A problem without a range is placed on the whole text. */
export function toDiagnostics(
  text: string,
  problems: readonly (Problem & { range?: Range; within?: Range })[],
): Diagnostic[] {
  const locate = createLocator(FILE, text);
  return problems.map(({ severity, code, message, suggestion, within, range = within }) => ({
    severity,
    code,
    message,
    ...(suggestion !== undefined && { suggestion }),
    ...locate(range ?? { start: 0, end: text.length }),
  }));
}

export function throwOnErrors(text: string, problems: Parameters<typeof toDiagnostics>[1]): void {
  if (hasErrors(problems)) {
    throw new DiagnosticError(toDiagnostics(text, problems), new Map([[FILE, text]]));
  }
}

export function toRunnable(plan: Plan): CompiledPipeline {
  const run = compilePlan(plan);
  if (!plan.readsCalls) return { run };
  return {
    run(_, trial) {
      // Taking them for none would pass every check that forbids a tool.
      if (!trial?.calls) throw new Error("This pipeline reads `calls`, but no tool calls were given.");
      return run(trial.calls as CallRecord[]);
    },
  };
}

/** Throws a `DiagnosticError` that carries every mistake. */
export function compile<Host>(text: string, extensions: Extensions<Host> & PipelineOptions = {}): CompiledPipeline {
  const { plan, problems } = planPipeline(text, extensions);
  throwOnErrors(text, problems);
  return toRunnable(plan);
}
