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
    .looseObject({ type: z.string().describe("`ram`, `redis` or a plugin's memory type.") })
    .optional()
    .describe("A memory store's `type` and config. Earlier exchanges of the same trial or chat are recalled from it."),
  answer_on_last_turn: z
    .boolean()
    .default(true)
    .describe("On the last allowed turn, ask for the answer and forbid tool calls. It can change scores."),
  max_result_tokens: z
    .number()
    .int()
    .min(100)
    .default(16_000)
    .describe("A longer tool result is shortened, and the model gets tools to page through it and search it."),
  summarize_tool_response: z
    .boolean()
    .default(false)
    .describe("Have the agent's model summarise each tool result, in a call of its own, and show only the summary."),
  compaction: z
    .boolean()
    .default(true)
    .describe("Shrink old history as the context window fills. Without it, an overflow fails the trial."),
  context_window: z
    .number()
    .int()
    .min(1000)
    .optional()
    .describe("The model's context window in tokens. By default the llm's own `context_window`, else 128,000."),
  tool_search: z
    .boolean()
    .default(false)
    .describe("Let the model search for tools, in place of sending every tool's schema with each request."),
});

/** The `spec` of a `kind: wrapper` document. */
export const wrapperSchema = z.object({
  enabled: z.boolean().default(false).describe("Give every tool an `expected_info` argument."),
  token_threshold: z
    .number()
    .int()
    .positive()
    .default(2000)
    .describe("The size from which a result is cut down to what `expected_info` asks for."),
  post_process_llm: z
    .object({ llm: ref("llm").describe("An llm's name.") })
    .optional()
    .describe("The model that extracts; the agent's own by default."),
  llm_timeout: z.number().positive().max(86_400).default(500).describe("Seconds for the extraction from one result."),
  max_iterations: z
    .number()
    .int()
    .positive()
    .default(3)
    .describe("Tries at an extract that is neither empty nor more than half as long as the result."),
  skip_iteration_on_size_failure: z
    .boolean()
    .default(false)
    .describe("Keep the result at once when an extract is too long, in place of trying again."),
});

export type AgentSettings = z.output<typeof agentSettingsSchema>;
export type WrapperSettings = z.output<typeof wrapperSchema>;
