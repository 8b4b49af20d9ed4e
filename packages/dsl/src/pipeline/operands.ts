import type { Problem, ValuePath } from "../diagnostic.js";
import type { Type } from "../type.js";
import { messageOf } from "../unsuitable.js";
import { findMismatch } from "./mismatch.js";
import type { Check, OpDefinition, Schema, SchemaResult } from "./signatures.js";

export type PathProblem = Problem & { path: ValuePath };

export interface Operands {
  expected: unknown;
  args: unknown;
}

/** A check's `value` and `op_args`, as its op's schemas read them. They mean nothing when there are problems. */
export function readOperands(
  op: OpDefinition,
  check: Pick<Check, "value" | "op_args">,
): Operands & { problems: PathProblem[] } {
  const problems: PathProblem[] = [];

  function read(key: "value" | "op_args", schema: Schema | undefined, whenAbsent: unknown[]): unknown {
    const given = check[key] ?? null;
    if (!schema) return given;
    // Files write "nothing" as null or leave the key out, and a schema may accept only one spelling.
    const results = (given === null ? whenAbsent : [given]).map((candidate): SchemaResult<unknown> => {
      const result = schema["~standard"].validate(candidate);
      return result instanceof Promise ? { issues: [{ message: "The op's schema must not be asynchronous" }] } : result;
    });
    const result = results.find(({ issues }) => !issues) ?? results[0]!;
    if (!result.issues) return result.value;
    for (const issue of result.issues) {
      const inner = (issue.path ?? []).map((part) => (typeof part === "object" ? part.key : part));
      const path = [key, ...inner] as ValuePath;
      const message = `\`${path.join(".")}\` does not suit \`${op.name}\`. ${issue.message.replace(/\.?$/, ".")}`;
      problems.push({
        severity: "error",
        code: key === "value" ? "invalid-expected" : "invalid-op-args",
        message,
        path,
      });
    }
    return undefined;
  }

  return {
    expected: read("value", op.expected, [null, undefined]),
    args: read("op_args", op.args, [{}, undefined, null]),
    problems,
  };
}

/** Reads the operands, and checks the op against the type that it will be given. */
export function checkOp(
  op: OpDefinition,
  check: Pick<Check, "value" | "op_args">,
  actual: Type,
  setting: Pick<Parameters<NonNullable<OpDefinition["lint"]>>[0], "func" | "question" | "earlier"> = {},
): Operands & { problems: PathProblem[] } {
  const mismatch = op.actual && findMismatch(actual, op.actual, "never-passes", `\`${op.name}\` needs`);
  try {
    const { problems, ...operands } = readOperands(op, check);
    const findings = problems.length ? [] : (op.lint?.({ actual, ...setting, ...operands }) ?? []);
    // An op's own finding about its operand would repeat the mismatch.
    const distinct = findings.filter(({ code }) => code !== mismatch?.code);
    for (const finding of mismatch ? [mismatch, ...distinct] : findings) problems.push({ path: ["op"], ...finding });
    return { ...operands, problems };
  } catch (error) {
    const message = `\`${op.name}\` crashed while reading this check: ${messageOf(error)}`;
    return { expected: null, args: null, problems: [{ severity: "error", code: "op-crashed", message, path: ["op"] }] };
  }
}
