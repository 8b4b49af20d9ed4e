import type { Problem, Range } from "../diagnostic.js";
import type { Value } from "../value.js";

export type PipelineProblem = Problem & { range: Range };

export type Step = { range: Range } & (
  | { kind: "call"; name: string; args: Argument[]; nested?: Condition }
  | { kind: "index"; index: number }
  | { kind: "slice"; from?: number; to?: number }
  /** `$name`, in a cleanup's arguments. */
  | { kind: "variable"; name: string }
  /** What stands in for a step with a syntax error. */
  | { kind: "invalid" }
);

/** The parameter decides what bare text means: `get(2024)` reads a key, and `round(2)` takes a number. */
export interface Argument {
  text: string;
  quoted: boolean;
  range: Range;
}

export interface Test {
  negated: boolean;
  subject: Step[];
  comparison?: { op: string; operand: { literal: Value } | { steps: Step[] }; range: Range };
}

/** Alternatives joined by `or`, each of tests joined by `and`. A nested pipeline is a single test with no comparison. */
export type Condition = Test[][];
