import type { JsonSchema } from "@alidade/dsl";

import type { Part } from "../model/messages.js";

/** A tool as its server lists it. */
export interface ServerTool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  readOnly: boolean;
}

export interface ToolResult {
  /** All that a model should see. Structured data is in here once, as JSON text. */
  content: Part[];
  structured?: unknown;
  isError: boolean;
  /** Why the server gave no result of its own. The model can mend these, so they are not faults. */
  refused?: "invalid-arguments" | "unknown-tool" | "denied";
}

export function textResult(text: string, isError = false): ToolResult {
  return { content: [{ type: "text", text }], isError };
}

export function refusedResult(refused: NonNullable<ToolResult["refused"]>, text: string): ToolResult {
  return { ...textResult(text, true), refused };
}
