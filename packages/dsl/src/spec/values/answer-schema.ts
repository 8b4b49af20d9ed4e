import { hasErrors } from "../../diagnostic.js";
import { analyzeSchema } from "../../index.js";
import { isRecord, type JsonSchema } from "../../value.js";
import type { Site } from "../source/site.js";

/** Reports the mistakes of a JSON Schema that answers must meet, and gives it unless it has an error. */
export function readAnswerSchema(site: Site, schema: unknown = site.value): JsonSchema | undefined {
  if (!isRecord(schema)) return undefined;
  const problems = analyzeSchema(schema);
  for (const problem of problems)
    site.below(problem.path).report(problem, problem.code === "invalid-schema" ? undefined : "key");
  return hasErrors(problems) ? undefined : schema;
}
