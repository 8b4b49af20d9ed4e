import type { Value } from "../value.js";
import type { Condition, Step, Test } from "./syntax.js";

/** JSON's `\b` and `\f` would be read back as a pattern's escapes. */
function quote(text: string): string {
  return JSON.stringify(text).replace(/\\./g, (escape) => ({ "\\b": "\\u0008", "\\f": "\\u000c" })[escape] ?? escape);
}

function printLiteral(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(printLiteral).join(", ")}]`;
  if (typeof value === "string") return quote(value);
  // Plain digits beyond 2^53 would be read back as an exact integer.
  const isLargeDouble = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return isLargeDouble ? value.toExponential().replace("Infinity", "1e999") : `${value as number}`;
}

function printTest({ negated, subject, comparison }: Test): string {
  const operand = comparison?.operand;
  const right = operand && ("steps" in operand ? printPipeline(operand.steps) : printLiteral(operand.literal));
  return [negated && "not", printPipeline(subject), comparison?.op, right].filter(Boolean).join(" ");
}

function printCondition(condition: Condition): string {
  return condition.map((tests) => tests.map(printTest).join(" and ")).join(" or ");
}

export function printStep(step: Step): string {
  switch (step.kind) {
    case "call": {
      const args = step.args.map(({ text, quoted }) => (quoted ? quote(text) : text));
      if (step.nested) return `${step.name}(${printCondition(step.nested)})`;
      return args.length ? `${step.name}(${args.join(", ")})` : step.name;
    }
    case "index":
      return `[${printLiteral(step.index)}]`;
    case "slice":
      return `[${[step.from, step.to].map((bound) => (bound === undefined ? "" : printLiteral(bound))).join(":")}]`;
    case "variable":
      return `$${step.name}`;
    case "invalid":
      return "?";
  }
}

/** The standard spelling of parsed steps. Parsing it gives the same steps. */
export function printPipeline(steps: readonly Step[]): string {
  return steps.map(printStep).join(" -> ");
}
