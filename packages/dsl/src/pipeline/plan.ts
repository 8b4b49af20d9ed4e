import type { Range } from "../diagnostic.js";
import type { Pattern } from "../pattern/pattern.js";
import type { Type } from "../type.js";
import type { Value } from "../value.js";
import type { Operands } from "./operands.js";
import type { CoreOp } from "./ops.js";
import type { FunctionDefinition } from "./signatures.js";

/** A checked pipeline, with its names resolved and its arguments read: what the evaluator compiles. */
export interface Plan {
  steps: PlannedStep[];
  output: Type;
  /** Whether a `foreach` is still in force, so that there may be any number of values. */
  many: boolean;
  /** It ends in a bare `any`. */
  oneIsEnough: boolean;
  readsCalls: boolean;
}

export interface PlannedStep {
  /** `apply` maps each value, `spread` replaces it by its items, `filter` may drop it, and `collect` gathers all. */
  role: "apply" | "spread" | "filter" | "collect";
  definition: FunctionDefinition;
  args: (Value | Pattern)[];
  pipeline?: Plan;
  condition?: PlannedTest[][];
  label: string;
  range: Range;
}

export interface PlannedTest {
  negated: boolean;
  subject: Plan;
  comparison?: { op: CoreOp; operands: Operands | Plan };
}
