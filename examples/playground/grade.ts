import {
  analyze,
  analyzePipeline,
  type CallRecord,
  compile,
  compileCheck,
  formatDiagnostic,
  formatType,
  type FunctionDefinition,
  hasType,
  isDiagnosticError,
  isStepError,
  parseJson,
  stringifyJson,
  type Type,
  typeOfSample,
  types,
  UnsuitableValue,
  type Value,
} from "@alidade/dsl";

/** The text of the page's fields. */
export type Fields = Record<"func" | "op" | "value" | "op_args" | "answer" | "format" | "calls", string>;

/** The text of the page's results, by element id. */
export type Results = Record<"status" | "reason" | "problems" | "values", string>;

/** A host's own step, which is type-checked like the built-in ones. */
export const functions: FunctionDefinition[] = [
  {
    name: "hostname",
    description: "The host name of a URL. This page adds it.",
    input: types.text,
    output: types.text,
    run(url) {
      if (!URL.canParse(url as string)) throw new UnsuitableValue("It is not a URL.");
      return new URL(url as string).hostname;
    },
  },
];

function readField(label: string, text: string): Value {
  try {
    return text.trim() ? parseJson(text) : null;
  } catch (error) {
    throw new SyntaxError(`${label} must be JSON, with text in double quotes. ${(error as Error).message}`);
  }
}

function typeOfAnswer({ format }: Fields): Type {
  return { kind: "text", holds: typeOfSample(readField("The output format", format)) };
}

/** The type of the pipeline's values; empty while the output format is unfinished. */
export function describeOutput(fields: Fields): string {
  try {
    return formatType(analyzePipeline(fields.func, { functions, input: typeOfAnswer(fields) }).output);
  } catch {
    return "";
  }
}

export async function grade(fields: Fields): Promise<Results> {
  const results: Results = { status: "invalid", reason: "", problems: "", values: "" };
  try {
    const { func, op, answer } = fields;
    const check = {
      func,
      op,
      value: readField("The expected value", fields.value),
      op_args: readField("The op arguments", fields.op_args),
    };
    const calls = readField("The tool calls", fields.calls) ?? [];
    if (!hasType(calls, types.list(types.record()))) throw new SyntaxError("The tool calls must be a list of records.");
    const trial = { calls: calls as CallRecord[] };
    const input = typeOfAnswer(fields);

    results.problems = analyze(check, { functions, answer: input })
      .map((problem) => formatDiagnostic(problem, func))
      .join("\n\n");
    const { status, reason } = await compileCheck(check, { functions, answer: input })(answer, trial);
    Object.assign(results, { status, reason });
    results.values = compile(func, { functions })
      .run(answer, trial)
      .map((value) => stringifyJson(value, 2))
      .join("\n");
  } catch (error) {
    // Diagnostics and a step's failure are already among the results.
    if (!isDiagnosticError(error) && !isStepError(error)) results.reason = (error as Error).message;
  }
  return results;
}
