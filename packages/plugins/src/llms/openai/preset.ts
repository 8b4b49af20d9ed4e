import { defineLlm, type LlmDefinition, type Variables, z } from "@alidade/core";

import { type ConfigOf, httpKeys, modelName, samplingKeys } from "../config.js";
import { type Endpoint, needsOf, type Service } from "../endpoint.js";
import { reviewSchemas, standardParameters } from "../schemas/tools.js";
import type { HeaderValues } from "./client.js";

const openAiKeys = {
  ...httpKeys,
  ...samplingKeys,
  parallel_tool_calls: z.boolean().optional().describe("Whether one reply may call several tools. Sent only when set."),
  api: z
    .enum(["responses", "chat", "chat_completions"])
    .optional()
    .describe("The wire format. By default `responses` at OpenAI's own endpoint, and `chat` elsewhere."),
};

export type OpenAiConfig = ConfigOf<typeof openAiKeys>;

/** A service that speaks one of OpenAI's formats, told by how it differs. */
export interface Preset<Keys extends z.ZodRawShape = z.ZodRawShape> {
  type: string;
  aliases?: readonly string[];
  description: string;
  /** As price lists name it. */
  provider: string;
  service: Service;
  defaultModel?: string;
  /** It runs on the user's own hardware. */
  free?: boolean;
  /** OpenAI's own models, wherever they are hosted. */
  servesOpenAiModels?: boolean;
  keys?: Keys;
  /** Turns its own keys and shorthands into the common ones. */
  normalize?(config: OpenAiConfig & ConfigOf<Keys>): OpenAiConfig;
  /** Where to send, given the address as the user wrote it. */
  locate?(endpoint: Endpoint, config: OpenAiConfig): Endpoint;
  headers?(endpoint: Endpoint, env: Variables): HeaderValues;
}

export function definePreset<Keys extends z.ZodRawShape>(preset: Preset<Keys>): LlmDefinition {
  const { type, aliases, description, provider, service, free } = preset;
  const normalize = (config: unknown): OpenAiConfig =>
    preset.normalize?.(config as OpenAiConfig & ConfigOf<Keys>) ?? (config as OpenAiConfig);
  return defineLlm<unknown>({
    type,
    aliases,
    description,
    config: z.strictObject({ ...openAiKeys, model_name: modelName(preset.defaultModel), ...preset.keys }),
    identify(config) {
      const { model_name: model, context_window: contextWindow } = normalize(config);
      return { provider, model, contextWindow, free };
    },
    needs: (config, env) => needsOf(service, normalize(config), env),
    reviewTools: (tools) =>
      reviewSchemas(
        tools,
        standardParameters,
        preset.servesOpenAiModels ? { most: 128, of: "Chat Completions" } : undefined,
      ),
    async create(config, context) {
      const { createOpenAiModel } = await import("./model.js");
      return createOpenAiModel(preset, normalize(config), context);
    },
  });
}
