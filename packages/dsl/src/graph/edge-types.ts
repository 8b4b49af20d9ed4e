import { hasErrors, type Problem, type Range } from "../diagnostic.js";
import { analyzePipeline, closest, formatType, typeOfValue } from "../index.js";
import type { FunctionDefinition } from "../pipeline/signatures.js";
import { commonType } from "../type-relations.js";
import { type Type, types } from "../type.js";
import type { Input, LowerContext, Origin } from "./graph.js";
import type { Names } from "./names.js";
import { plainRead, splitPipeline } from "./dependencies.js";
import { loneExpression, type Read, templateReads } from "./template-reads.js";

export interface VerifyContext extends Pick<LowerContext, "member" | "report"> {
  /** The pipeline functions that plugins add. */
  functions?: readonly FunctionDefinition[];
}

const { text } = types;
const TOOL = types.record({ server: text, name: text, description: text });
const MEMBER = types.record({ name: text, instruction: text, tools: types.list(TOOL) });

export function mistake(code: string, message: string, suggestion?: string): Problem {
  if (suggestion === undefined) return { severity: "error", code, message };
  return { severity: "error", code, message: `${message} Did you mean \`${suggestion}\`?`, suggestion };
}

export function unknownStep(name: string, names: Names<Type>): Problem {
  const visible = [...new Set(names.all())];
  const suggestion = closest(name, visible);
  const listed = visible.slice(0, 12).map((candidate) => `\`${candidate}\``);
  const hint = suggestion === undefined ? ` Names here include ${listed.join(", ")}.` : "";
  return mistake("unknown-step", `Nothing here is named \`${name}\`.${hint}`, suggestion);
}

/** The type of the value on an edge. It reports each mistake, and gives unknown so that none leads to another. */
export function typeOfInput(input: Input, names: Names<Type>, context: VerifyContext): Type {
  const typeOf = (part: Input): Type => typeOfInput(part, names, context);
  switch (input.kind) {
    case "constant":
      return typeOfValue(input.value);
    case "members":
      return types.list(MEMBER);
    case "list":
      return types.list(commonType(input.items.map(typeOf)));
    case "record":
      return types.record(Object.fromEntries(Object.entries(input.fields).map(([key, part]) => [key, typeOf(part)])));
    case "template": {
      const [first] = templateReads(input.source).map((read) => typeOfRead(read, input, names, context));
      if (first && plainRead(input)) return first;
      return loneExpression(input.source) === undefined ? text : types.unknown;
    }
    case "pipeline": {
      const { head, steps, offset } = splitPipeline(input.source);
      if (!/^[^(]+$/.test(head.name) && !names.get(head.name)) {
        const message = "An edge starts with the name of a step, as in `plan -> get(topics)`, or with `question`.";
        context.report(input.path ?? [], mistake("unknown-step", message));
        return types.unknown;
      }
      const start = typeOfRead(head, input, names, context);
      if (steps === undefined) return start;
      const { problems, output, many } = analyzePipeline(steps, { input: start, functions: context.functions });
      for (const { range, ...problem } of problems) {
        context.report(input.path ?? [], problem, { start: range.start + offset, end: range.end + offset });
      }
      if (hasErrors(problems)) return types.unknown;
      return many ? types.list(output) : output;
    }
  }
}

function typeOfRead(read: Read, { path = [] }: Origin, names: Names<Type>, context: VerifyContext): Type {
  const fail = (problem: Problem, range: Range): Type => {
    context.report(path, problem, range);
    return types.unknown;
  };
  let type = names.get(read.name);
  if (!type) return fail(unknownStep(read.name, names), read.range);
  let holder = read.name;
  for (const { name, range } of read.fields) {
    if (type.kind === "unknown") return type;
    if (type.kind !== "record") {
      const hint = type.kind === "text" ? " Declare an `output` shape for it, or read it with `-> json`." : "";
      const message = `\`${holder}\` is ${formatType(type)}, so it has no field \`${name}\`.${hint}`;
      return fail(mistake("type-mismatch", message), range);
    }
    const field: Type | undefined = Object.hasOwn(type.fields, name) ? type.fields[name] : undefined;
    if (!field && !type.open) {
      const suggestion = closest(name, Object.keys(type.fields));
      return fail(mistake("unknown-key", `\`${holder}\` has no field \`${name}\`.`, suggestion), range);
    }
    type = field ?? types.unknown;
    holder += `.${name}`;
  }
  return type;
}

/** A step may rely only on the fields that a shape names, even though its schema lets others through. */
export function declaredFieldsOnly(type: Type): Type {
  if (type.kind === "list") return { ...type, item: declaredFieldsOnly(type.item) };
  if (type.kind !== "record") return type;
  const fields = Object.entries(type.fields).map(([key, field]) => [key, declaredFieldsOnly(field)] as const);
  return { ...type, fields: Object.fromEntries(fields), open: type.open && fields.length === 0 };
}
