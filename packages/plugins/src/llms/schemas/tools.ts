import type { ToolSchema } from "@alidade/core";
import type { Problem } from "@alidade/dsl";

import { byIdentity } from "../wire/json-text.js";
import { convertSchema, STANDARD } from "./convert-schema.js";
import { GEMINI } from "./gemini-dialect.js";

export const standardParameters = byIdentity((tool: ToolSchema) => convertSchema(tool.inputSchema, STANDARD, "object"));
export const geminiParameters = byIdentity((tool: ToolSchema) => convertSchema(tool.inputSchema, GEMINI, "object"));

export type ToolProblem = Problem & { tool?: string };

export function reviewSchemas(
  tools: readonly ToolSchema[],
  parametersOf: typeof standardParameters,
  limit?: { most: number; of: string },
): ToolProblem[] {
  const problems = tools.flatMap((tool): ToolProblem[] => {
    const { warnings } = parametersOf(tool);
    if (warnings.length === 0) return [];
    const message = `The input schema of \`${tool.name}\` is changed for the model: ${warnings.join("; ")}.`;
    return [{ severity: "warning", code: "tool-schema-changed", message, tool: tool.name }];
  });
  if (limit && tools.length > limit.most) {
    const message = `The agent has ${tools.length} tools, and ${limit.of} takes at most ${limit.most}. List the ones it needs under its servers' \`tools\`.`;
    problems.push({ severity: "warning", code: "too-many-tools", message });
  }
  return problems;
}
