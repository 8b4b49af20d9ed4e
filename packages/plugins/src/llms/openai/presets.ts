import { type LlmDefinition, z } from "@alidade/core";

import type { Endpoint } from "../endpoint.js";
import { definePreset, type OpenAiConfig, type Preset } from "./preset.js";

const OPENAI = {
  provider: "openai",
  defaultModel: "gpt-4.1",
  servesOpenAiModels: true,
  service: {
    name: "OpenAI",
    defaultUrl: "https://api.openai.com/v1",
    urlVariables: ["OPENAI_BASE_URL"],
    keyVariables: ["OPENAI_API_KEY"],
    hosts: /(?:^|\.)api\.openai\.com$/,
  },
  headers: ({ isVendor }, env) =>
    isVendor
      ? { "OpenAI-Organization": env.OPENAI_ORG_ID || null, "OpenAI-Project": env.OPENAI_PROJECT_ID || null }
      : {},
} satisfies Partial<Preset>;

function expandHighEffort(config: OpenAiConfig): OpenAiConfig {
  return config.model_name === "gpt-5-high" ? { ...config, model_name: "gpt-5", reasoning_effort: "high" } : config;
}

/** These servers are known by their root, and serve the API under `/v1`. */
function underV1(endpoint: Endpoint): Endpoint {
  return { ...endpoint, url: endpoint.url.replace(/(?:\/v1)?$/, "/v1") };
}

export const reasoningKey = z.string().optional().describe("Another name for `reasoning_effort`.");

export const presets: readonly LlmDefinition[] = [
  definePreset({
    ...OPENAI,
    type: "openai",
    aliases: ["OpenAIModel"],
    description: "OpenAI, or any server that speaks Chat Completions.",
    normalize: expandHighEffort,
  }),
  definePreset({
    ...OPENAI,
    type: "openai-agent",
    aliases: ["openai-agentic", "OpenAIAgentModel"],
    description: "`openai` through the Responses API at any base URL.",
    normalize: (config) => ({ ...expandHighEffort(config), api: config.api ?? "responses" }),
  }),
  definePreset({
    type: "azure",
    description: "Azure OpenAI. `model_name` is the deployment's name.",
    provider: "azure",
    servesOpenAiModels: true,
    service: {
      name: "Azure OpenAI",
      urlVariables: ["AZURE_OPENAI_ENDPOINT"],
      keyVariables: ["AZURE_OPENAI_API_KEY"],
      hosts: /\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)$/,
    },
    keys: { api_version: z.string().optional().describe("A dated API version. Without one, the v1 API is used.") },
    locate(endpoint, config: OpenAiConfig & { api_version?: string }) {
      const root = endpoint.url.replace(/\/openai(?:\/.*)?$/, "");
      const version = config.api_version ?? endpoint.query["api-version"];
      if (!version) return { ...endpoint, url: `${root}/openai/v1` };
      const deployment = config.api === "responses" ? "" : `/deployments/${encodeURIComponent(config.model_name)}`;
      return { ...endpoint, url: `${root}/openai${deployment}`, query: { "api-version": version } };
    },
    headers: ({ key }) => ({ "api-key": key, Authorization: null }),
  }),
  definePreset({
    type: "deepseek",
    aliases: ["DeepSeekModel"],
    description: "DeepSeek's API.",
    provider: "deepseek",
    defaultModel: "deepseek-chat",
    service: {
      name: "DeepSeek",
      defaultUrl: "https://api.deepseek.com",
      urlVariables: ["DEEPSEEK_BASE_URL"],
      keyVariables: ["DEEPSEEK_API_KEY"],
      hosts: /^api\.deepseek\.com$/,
    },
  }),
  definePreset({
    type: "grok",
    aliases: ["xai", "GrokModel"],
    description: "xAI's API.",
    provider: "x-ai",
    defaultModel: "grok-4",
    service: {
      name: "xAI",
      defaultUrl: "https://api.x.ai/v1",
      urlVariables: ["XAI_BASE_URL"],
      keyVariables: ["XAI_API_KEY"],
      hosts: /(?:^|\.)api\.x\.ai$/,
    },
  }),
  definePreset({
    type: "mistral",
    aliases: ["MistralModel"],
    description: "Mistral's API.",
    provider: "mistral",
    defaultModel: "mistral-large-latest",
    service: {
      name: "Mistral",
      defaultUrl: "https://api.mistral.ai/v1",
      urlVariables: ["MISTRAL_BASE_URL"],
      keyVariables: ["MISTRAL_API_KEY"],
      hosts: /\.mistral\.ai$/,
    },
  }),
  definePreset({
    type: "ollama",
    aliases: ["OllamaModel"],
    description: "A model served by Ollama.",
    provider: "ollama",
    defaultModel: "llama3.2",
    free: true,
    service: {
      name: "Ollama",
      defaultUrl: "http://localhost:11434",
      urlVariables: ["OLLAMA_URL"],
      keyVariables: ["OLLAMA_API_KEY"],
      hosts: /^ollama\.com$/,
    },
    keys: { ollama_url: z.string().optional().describe("Another name for `base_url`.") },
    normalize: (config) => ({ ...config, base_url: config.base_url ?? config.ollama_url }),
    locate: underV1,
  }),
  definePreset({
    type: "vllm_local",
    aliases: ["vllm", "VLLMLocalModel"],
    description: "A model served by vLLM.",
    provider: "vllm",
    defaultModel: "gpt-oss-120b",
    free: true,
    service: {
      name: "vLLM",
      defaultUrl: "http://localhost:2024",
      urlVariables: ["VLLM_BASE_URL"],
      keyVariables: ["VLLM_API_KEY"],
    },
    keys: { reasoning: reasoningKey },
    normalize: (config) => ({ ...config, reasoning_effort: config.reasoning_effort ?? config.reasoning }),
    locate: underV1,
  }),
  definePreset({
    type: "llamacpp",
    description: "A model served by llama.cpp's `llama-server`.",
    provider: "llama.cpp",
    free: true,
    service: {
      name: "llama.cpp",
      defaultUrl: "http://127.0.0.1:8080",
      urlVariables: ["LLAMACPP_BASE_URL"],
      keyVariables: ["LLAMACPP_API_KEY"],
    },
    locate: underV1,
  }),
  definePreset({
    type: "litellm",
    description: "A LiteLLM proxy.",
    provider: "litellm",
    service: {
      name: "LiteLLM",
      defaultUrl: "http://localhost:4000",
      urlVariables: ["LITELLM_PROXY_API_BASE", "LITELLM_BASE_URL"],
      keyVariables: ["LITELLM_PROXY_API_KEY", "LITELLM_API_KEY"],
    },
    locate: underV1,
  }),
];
