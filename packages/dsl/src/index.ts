export { closest } from "./closest.js";
export { equal } from "./compare.js";
export * from "./diagnostic.js";
export { analyzeSchema } from "./json-schema/mistakes.js";
export { validateSchema } from "./json-schema/validate.js";
export { parseJson, preview, readJsonAnswer, stringifyJson, textOfValue } from "./json.js";
export { createLocator, formatDiagnostic } from "./locate.js";
export { compilePattern, type Pattern } from "./pattern/pattern.js";
export { analyze, analyzeCheck, type CheckOptions, type CheckProblem, compileCheck } from "./pipeline/check.js";
export { analyzeCleanupArgs, type CleanupCall, compileCleanupArgs } from "./pipeline/cleanup-args.js";
export {
  analyzePipeline,
  compile,
  type CompiledPipeline,
  type PipelineAnalysis,
  type PipelineOptions,
} from "./pipeline/compile.js";
export { type Cursor, inspectPipeline } from "./pipeline/cursor.js";
export { readOperands } from "./pipeline/operands.js";
export { coreOps } from "./pipeline/ops.js";
export { parsePipeline } from "./pipeline/parser.js";
export { printPipeline } from "./pipeline/printer.js";
export type * from "./pipeline/signatures.js";
export { isStepError, StepError } from "./pipeline/step-error.js";
export { coreFunctions, formatUsage } from "./pipeline/steps/index.js";
export type * from "./pipeline/syntax.js";
export { fits, formatType, hasType, joinTypes } from "./type-relations.js";
export { typeOfSample, typeOfSchema, typeOfValue } from "./type-sources.js";
export * from "./type.js";
export { isUnsuitableValue, messageOf, UnsuitableValue } from "./unsuitable.js";
export * from "./value.js";
