import type { Problem, ValuePath } from "@alidade/dsl";

/** A warning, for an op's `lint`, that the task file itself is wrong. The run goes on. */
export function checkDiffers(
  message: string,
  path: ValuePath = ["op_args"],
  suggestion?: string,
): Problem & { path: ValuePath } {
  return { severity: "warning", code: "check-differs", message, path, ...(suggestion && { suggestion }) };
}
