import * as z from "zod";

import { ref } from "./markers.js";
import { serverUseSchema } from "./server-use.js";

/** Config keys that every agent type takes. The runtime acts on them, so a plugin need not declare them. */
export const agentSettingsSchema = z.object({
  instruction: z.string().default("").describe("What the agent is for; it opens the prompt."),
  servers: z.array(serverUseSchema).default([]).describe("The MCP servers whose tools it may call."),
  agent_tools: z.array(ref("agent")).default([]).describe("Agents or workflows that it may call as tools."),
  output: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("A JSON Schema that its answer must meet; it gets one turn to repair an answer that does not."),
  memory: z
    .looseObject({ type: z.string() })
    .optional()
    .describe("A memory store's `type` and config. Earlier exchanges of the same trial or chat are recalled from it."),
});

/** The `spec` of a `kind: wrapper` document. */
export const wrapperSchema = z.object({
  enabled: z.boolean().default(false),
  token_threshold: z.number().int().positive().default(2000),
  post_process_llm: z.object({ llm: ref("llm") }).optional(),
});

export type AgentSettings = z.output<typeof agentSettingsSchema>;
export type WrapperSettings = z.output<typeof wrapperSchema>;
