import { stringifyJson, type JsonSchema } from "@alidade/dsl";

import type { AgentInput } from "../effects/scope.js";

const BARE_JSON = "Write the JSON alone, with no code fence and no other text.";

export function schemaDemand(schema: JsonSchema): string {
  if (schema.type === "string")
    return `Your final answer must be plain text that meets this JSON Schema:\n${stringifyJson(schema)}`;
  return `Your final answer must be JSON that meets this JSON Schema:\n${stringifyJson(schema)}\n${BARE_JSON}`;
}

/** The question, followed by the form that its answer must take. */
export function promptOf({ question, outputFormat, outputSchema }: AgentInput): string {
  const parts = [question];
  if (typeof outputFormat === "string") parts.push(outputFormat);
  else if (outputFormat && Object.keys(outputFormat).length > 0) {
    parts.push(`Your final answer must be JSON in this form:\n${stringifyJson(outputFormat, 2)}\n${BARE_JSON}`);
  }
  if (outputSchema) parts.push(schemaDemand(outputSchema));
  return parts.filter(Boolean).join("\n\n");
}
