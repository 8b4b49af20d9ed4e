import type { Range } from "../diagnostic.js";
import { parseJson } from "../json.js";
import { compilePattern, type Pattern } from "../pattern/pattern.js";
import { messageOf, reject } from "../unsuitable.js";
import type { Value } from "../value.js";
import type { FunctionDefinition, Parameter } from "./signatures.js";
import { formatUsage } from "./steps/index.js";
import { readNumber } from "./steps/scalars.js";
import type { Argument, PipelineProblem } from "./syntax.js";

function readArgument({ text, quoted }: Argument, { name, kind }: Parameter): Value | Pattern {
  if (kind === "pattern") return compilePattern(text);
  if (kind === "number" || kind === "integer") {
    const number = Number(readNumber(text));
    const isValid = kind === "number" ? !Number.isNaN(number) : Number.isSafeInteger(number);
    return isValid ? number : reject(`\`${name}\` must be a ${kind === "number" ? "" : "whole "}number`);
  }
  try {
    return kind === "value" && !quoted ? parseJson(text) : text;
  } catch {
    return text;
  }
}

/** Reads each argument as its parameter's kind. Undefined when one is missing, surplus or malformed. */
export function bindArguments(
  definition: FunctionDefinition,
  call: { args: Argument[]; nested?: unknown; range: Range },
  problems: PipelineProblem[],
): (Value | Pattern)[] | undefined {
  const { parameters = [] } = definition;
  const count = call.nested ? 1 : call.args.length;
  const before = problems.length;
  function fail(message: string, range: Range): null {
    problems.push({ severity: "error", code: "invalid-argument", message, range });
    return null;
  }
  if (count > parameters.length || parameters.slice(count).some(({ optional }) => !optional)) {
    const advice =
      parameters.length && count > parameters.length ? " Put quotes around text that has a comma in it." : "";
    fail(`This step is written \`${formatUsage(definition)}\`.${advice}`, call.range);
    return undefined;
  }
  const values = call.args.map((argument, index) => {
    try {
      return readArgument(argument, parameters[index]!);
    } catch (error) {
      return fail(`${messageOf(error)}.`, argument.range);
    }
  });
  return problems.length === before ? values : undefined;
}
