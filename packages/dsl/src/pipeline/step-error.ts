import type { Range } from "../diagnostic.js";
import { isUnsuitableValue, messageOf } from "../unsuitable.js";
import type { Value } from "../value.js";

const BRAND = Symbol.for("alidade.StepError");

/** What a running pipeline throws. `cause` is what the step threw. */
export class StepError extends Error {
  override readonly name = "StepError";
  readonly [BRAND] = true;
  /** `failed` when the value is at fault, and `errored` when the function is. */
  readonly status: "failed" | "errored";
  readonly step: string;
  readonly range: Range;

  constructor(
    step: { label: string; range: Range },
    /** The value that the step was given. */
    readonly value: Value,
    cause: unknown,
  ) {
    const failed = isUnsuitableValue(cause);
    super(`Step \`${step.label}\` ${failed ? "failed" : "crashed"}. ${messageOf(cause)}`, { cause });
    this.status = failed ? "failed" : "errored";
    this.step = step.label;
    this.range = step.range;
    // An op that runs a pipeline of its own then fails with it, and does not error.
    if (failed) Object.assign(this, { [Symbol.for("alidade.UnsuitableValue")]: true });
  }
}

export function isStepError(error: unknown): error is StepError {
  return typeof error === "object" && error !== null && BRAND in error;
}
