import type { Model, ModelContext } from "@alidade/core";

import { resolveEndpoint } from "../endpoint.js";
import { httpModel } from "../wire/http-model.js";
import { chatCompletions, type ChatSettings } from "./chat.js";
import { openAiChannel } from "./client.js";
import type { OpenAiConfig, Preset } from "./preset.js";
import { responses, type ResponsesSettings } from "./responses.js";

type Differences = Omit<Preset, "keys" | "normalize">;

/** These refuse both an effort and a request for their encrypted reasoning. */
const NEVER_REASONS = /^(?:ft:)?(?:gpt-[34]|chatgpt-4)/;

export function createOpenAiModel(preset: Differences, config: OpenAiConfig, context: ModelContext): Model {
  const given = resolveEndpoint(preset.service, config, context.env);
  const endpoint = preset.locate?.(given, config) ?? given;
  const isOpenAi = preset.provider === "openai" && endpoint.isVendor;
  // Responses has no seed and no penalties.
  const needsChat = config.seed !== undefined || Boolean(config.frequency_penalty || config.presence_penalty);
  const usesResponses = config.api ? config.api === "responses" : isOpenAi && !needsChat;
  const headers = { ...preset.headers?.(endpoint, context.env), ...config.headers };
  const channel = openAiChannel(endpoint, usesResponses ? "/responses" : "/chat/completions", headers, context);
  const translate = usesResponses
    ? responses(channel, responsesSettings(config))
    : chatCompletions(channel, chatSettings(preset, config, endpoint.isVendor));
  return httpModel(translate, endpoint, config);
}

function effortOf({ model_name, reasoning_effort }: OpenAiConfig): string | undefined {
  return NEVER_REASONS.test(model_name) ? undefined : reasoning_effort;
}

function responsesSettings(config: OpenAiConfig): ResponsesSettings {
  const effort = effortOf(config);
  return {
    parallelToolCalls: config.parallel_tool_calls,
    fields: {
      model: config.model_name,
      store: false,
      include: NEVER_REASONS.test(config.model_name) ? undefined : ["reasoning.encrypted_content"],
      reasoning: effort && { effort },
      temperature: config.temperature,
      top_p: config.top_p,
      max_output_tokens: config.max_completion_tokens,
      ...config.extra_body,
    },
  };
}

function chatSettings(preset: Differences, config: OpenAiConfig, isVendor: boolean): ChatSettings {
  const { servesOpenAiModels = false } = preset;
  const isMistral = preset.provider === "mistral";
  return {
    parallelToolCalls: config.parallel_tool_calls,
    mixesSchemaAndTools: servesOpenAiModels && isVendor,
    isMistral,
    fields: {
      model: config.model_name,
      reasoning_effort: effortOf(config),
      temperature: config.temperature,
      top_p: config.top_p,
      frequency_penalty: config.frequency_penalty,
      presence_penalty: config.presence_penalty,
      [isMistral ? "random_seed" : "seed"]: config.seed,
      [servesOpenAiModels ? "max_completion_tokens" : "max_tokens"]: config.max_completion_tokens,
      ...config.extra_body,
    },
  };
}
