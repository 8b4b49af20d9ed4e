import { definePreset } from "./preset.js";
import { reasoningKey } from "./presets.js";

/** MCP-Universe's names for models. Some also turn reasoning on. */
const SHORTHANDS = new Map<string, [model: string, reasoning?: object]>([
  ["GPTOSS120B_OR", ["openai/gpt-oss-120b"]],
  ["GPTOSS20B_OR", ["openai/gpt-oss-20b"]],
  ["GPT5_Medium_OR", ["openai/gpt-5", { enabled: true, effort: "medium" }]],
  ["GPT5_1_OR", ["openai/gpt-5.1"]],
  ["GPT5_1_Medium_OR", ["openai/gpt-5.1"]],
  ["Qwen3Coder_OR", ["qwen/qwen3-coder"]],
  ["Qwen3Max_OR", ["qwen/qwen3-max"]],
  ["GrokCoderFast1_OR", ["x-ai/grok-code-fast-1"]],
  ["Grok4_1Fast_Thinking_OR", ["x-ai/grok-4.1-fast", { enabled: true }]],
  ["DeepSeekV3_1_OR", ["deepseek/deepseek-chat-v3.1"]],
  ["DeepSeekV3_1_Terminus_OR", ["deepseek/deepseek-v3.1-terminus"]],
  ["DeepSeekV3_2_EXP_OR", ["deepseek/deepseek-v3.2-exp"]],
  ["DeepSeekV3_2_OR", ["deepseek/deepseek-v3.2", { enabled: true }]],
  ["GLM4_5_OR", ["z-ai/glm-4.5"]],
  ["GLM4_5_AIR_OR", ["z-ai/glm-4.5-air"]],
  ["GLM4_6_OR", ["z-ai/glm-4.6"]],
  ["KimiK2_OR", ["moonshotai/kimi-k2"]],
  ["KimiK2_0905_OR", ["moonshotai/kimi-k2-0905"]],
  ["ClaudeSonnet4_5_OR", ["anthropic/claude-sonnet-4.5"]],
  ["ClaudeHaiku4_5_OR", ["anthropic/claude-haiku-4.5"]],
  ["Ling1T_OR", ["inclusionai/ling-1t"]],
  ["Gemini3ProPreview_OR", ["google/gemini-3-pro-preview"]],
]);

/** All but fp4, so that scores compare with MCP-Universe's, which avoids those endpoints. */
const QUANTIZATIONS = ["int4", "int8", "fp6", "fp8", "fp16", "bf16", "fp32", "unknown"];

export const openrouter = definePreset({
  type: "openrouter",
  aliases: ["OpenRouterModel"],
  description: "Any model on OpenRouter, by its name there or by an MCP-Universe shorthand such as `GLM4_6_OR`.",
  provider: "openrouter",
  defaultModel: "openai/gpt-5.1",
  service: {
    name: "OpenRouter",
    defaultUrl: "https://openrouter.ai/api/v1",
    urlVariables: ["OPENROUTER_BASE_URL"],
    keyVariables: ["OPENROUTER_API_KEY"],
    hosts: /(?:^|\.)openrouter\.ai$/,
  },
  keys: { reasoning: reasoningKey },
  normalize({ reasoning, reasoning_effort: effort = reasoning, ...config }) {
    const [model = config.model_name, implied] = SHORTHANDS.get(config.model_name) ?? [];
    return {
      ...config,
      model_name: model,
      extra_body: {
        provider: { quantizations: QUANTIZATIONS },
        reasoning: effort ? { ...implied, effort } : implied,
        ...config.extra_body,
      },
    };
  },
});
