import { analyzeCheck, typeOfSample, typeOfSchema } from "../../index.js";
import { type Type, types } from "../../type.js";
import { isRecord, type JsonSchema, type Value } from "../../value.js";
import type { Context } from "../context.js";
import type { Task, VariableUse } from "../program.js";
import type { Site } from "../source/site.js";
import { reportMcpMark } from "../unsupported.js";
import { conform } from "../values/conform.js";
import type { Expansion } from "../values/expand.js";
import { excuses, read } from "../values/read.js";
import { ANY, shapeOf } from "../values/shape.js";
import { checkSchema } from "./task-schemas.js";

/** An answer is text. The schema says what that text holds; a sample only suggests it. */
export function typeOfAnswer(format: unknown, schema: JsonSchema | undefined): Type {
  if (schema) return { kind: "text", holds: typeOfSchema(schema) };
  const isSample = typeof format === "object" && format !== null && Object.keys(format).length > 0;
  return isSample ? { kind: "text", holds: typeOfSample(format as Value) } : types.text;
}

export interface CheckReading {
  check: Task["checks"][number];
  variables: VariableUse[];
}

/** The codes of names that a plugin could have defined. */
const PLUGIN_NAME_CODES = new Set(["unknown-op", "unknown-function"]);

export function readCheck(
  site: Site,
  task: { question: string; answer: Type; earlier: Task["checks"] },
  expansion: Expansion,
  context: Context,
): CheckReading | undefined {
  const { errorCount } = context.workspace;
  const written = read(site, checkSchema, context, { expansion: "none" }).value;
  if (!written) return undefined;
  if (context.workspace.errorCount === errorCount) reportLostOp(site, written);
  // With a key misspelt or of the wrong type, what the op says of the rest would only follow from that.
  const isOpInDoubt = context.workspace.errorCount > errorCount;
  const { functions, ops } = context.catalog;
  const op = ops.find(({ name }) => name === written.op);
  if (!op && reportMcpMark(site.at("op"), "op")) return undefined;

  const options = { expansion, isValidatedLater: true, unknownKeys: "warn" } as const;
  const value = conform(site.at("value"), ANY, context, options);
  const args = conform(site.at("op_args"), shapeOf(op?.args), context, options);
  const llms = args.references.filter(({ kind }) => kind === "llm").map(({ name }) => name);
  for (const reference of args.references) context.references.push(reference);
  const check = {
    ...written,
    ...(value.value !== undefined && { value: value.value }),
    ...(args.value !== undefined && { op_args: args.value }),
    ...(llms.length > 0 && { llms }),
  } as CheckReading["check"];

  const problems = analyzeCheck(check, { ...task, functions, ops });
  const isExcused = excuses(problems.length > 0 ? [...value.excused, ...args.excused] : []);
  for (const problem of problems) {
    if (context.isCatalogIncomplete && PLUGIN_NAME_CODES.has(problem.code)) continue;
    if (isOpInDoubt && problem.path[0] !== "func" && problem.code !== "unknown-op") continue;
    const at = site.below(problem.path);
    if (!isExcused(at)) at.report(problem, problem.within);
  }
  return { check, variables: [...value.variables, ...args.variables] };
}

/** A `value` that nothing compares would let every answer pass. Only `op: ""`, as MCP-Universe has it, may mean that. */
function reportLostOp(site: Site, { op, value = null }: { op?: string | undefined; value?: unknown }): void {
  if (op || value === null) return;
  const at = site.at("op");
  if (op === undefined) {
    site.at("value").error("unused-value", 'Without an `op`, `value` is never compared. Add one, such as `op: "="`.');
  } else if (/^:\s+>/.test(site.document.file.text.slice(at.range("key").end))) {
    at.error("unused-value", 'YAML reads a bare `>` as empty text, so nothing is compared. Write `op: ">"`.', "key");
  }
}

export function isEmptyFormat(format: unknown): boolean {
  return format === "" || ((isRecord(format) || Array.isArray(format)) && Object.keys(format).length === 0);
}
