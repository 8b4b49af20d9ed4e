import { defineLlm, type LlmDefinition, type ToolSchema, z } from "@alidade/core";

import { type ConfigOf, httpKeys, modelName } from "../config.js";
import { needsOf, type Service } from "../endpoint.js";
import { asSchema } from "../schemas/schema-walk.js";
import { reviewSchemas, standardParameters, type ToolProblem } from "../schemas/tools.js";

const ANTHROPIC: Service = {
  name: "Anthropic",
  defaultUrl: "https://api.anthropic.com",
  urlVariables: ["ANTHROPIC_BASE_URL"],
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  hosts: /^api\.anthropic\.com$/,
};

const keys = {
  ...httpKeys,
  model_name: modelName("claude-sonnet-4-6"),
  thinking: z.boolean().optional().describe("Turns thinking on or off. When unset, the model decides."),
  thinking_budget_tokens: z.int().min(1024).optional().describe("Turns thinking on, with at most this many tokens."),
  parallel_tool_calls: z.boolean().optional().describe("`false` allows one tool call per reply."),
  cache: z
    .literal(["5m", "1h", false])
    .default("5m")
    .describe("How long Anthropic caches the prompt and the conversation so far, or `false`."),
};

export type AnthropicConfig = ConfigOf<typeof keys>;

const config = z
  .strictObject(keys)
  .refine(({ thinking_budget_tokens: budget = 0, max_completion_tokens: most = Infinity }) => budget < most, {
    path: ["thinking_budget_tokens"],
    error: "It must be less than `max_completion_tokens`, which counts thinking.",
  });

function reviewParameterNames(tool: ToolSchema): ToolProblem[] {
  return Object.keys(asSchema(standardParameters(tool).schema.properties))
    .filter((name) => !/^[\w.-]{1,64}$/.test(name))
    .map((name) => ({
      severity: "warning",
      code: "tool-parameter-name",
      message: `Anthropic refuses the parameter name \`${name}\` of \`${tool.name}\`. Leave the tool out through its server's \`tools\`.`,
      tool: tool.name,
    }));
}

function defineClaude(
  names: Pick<LlmDefinition, "type" | "aliases" | "description">,
  service: Service,
  defaults: Partial<AnthropicConfig> = {},
): LlmDefinition {
  return defineLlm({
    ...names,
    config,
    identify: ({ model_name, context_window }) => ({
      provider: "anthropic",
      model: model_name,
      contextWindow: context_window,
    }),
    needs: (config, env) => needsOf(service, config, env),
    reviewTools: (tools) => [...reviewSchemas(tools, standardParameters), ...tools.flatMap(reviewParameterNames)],
    async create(config, context) {
      const { createAnthropicModel } = await import("./model.js");
      return createAnthropicModel(service, { ...defaults, ...config }, context);
    },
  });
}

export const anthropic = defineClaude(
  { type: "anthropic", aliases: ["claude", "ClaudeModel"], description: "Anthropic's Messages API." },
  ANTHROPIC,
);

export const claudeWithReasoning = defineClaude(
  { type: "claude_wr", aliases: ["ClaudeWRModel"], description: "`anthropic` with thinking on." },
  { ...ANTHROPIC, urlVariables: ["CLAUDE_BASE_URL", ...ANTHROPIC.urlVariables] },
  { thinking: true },
);
