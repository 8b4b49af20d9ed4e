import type { Model, ModelContext, ModelRequest } from "@alidade/core";
import { parseJson } from "@alidade/dsl";
import { BaseAnthropic, type ClientOptions } from "@anthropic-ai/sdk/client";
import { Stream } from "@anthropic-ai/sdk/core/streaming";
import type { CacheControlEphemeral, ThinkingConfigParam } from "@anthropic-ai/sdk/resources/messages";

import { type Endpoint, resolveEndpoint, type Service } from "../endpoint.js";
import { closeSchema } from "../schemas/reply-schema.js";
import { splitSystem } from "../wire/content.js";
import { httpModel } from "../wire/http-model.js";
import { requestBody } from "../wire/json-text.js";
import { sdkChannel } from "../wire/sdk-channel.js";
import type { AnthropicConfig } from "./definitions.js";
import { foldStream, readReply } from "./reply.js";
import { conversationJson, toolJson } from "./request.js";

const DEFAULT_ANSWER_TOKENS = 16_000;
const DEFAULT_THINKING_TOKENS = 8000;
/** Above this a reply may take over ten minutes, and Anthropic asks for a stream lest the idle connection be dropped. */
const MAX_UNSTREAMED_TOKENS = 21_333;
const NEEDS_THINKING_BUDGET = /claude-3|claude-\w+-4(?:-[015])?(?:[-@]\d{8}|-latest|$)/;

class Client extends BaseAnthropic {
  declare protected _options: ClientOptions;

  constructor({ url, query, key, keySource }: Endpoint, headers: AnthropicConfig["headers"]) {
    // Given no credential, the SDK would look in process.env and the home folder.
    super({
      ...(keySource === "ANTHROPIC_AUTH_TOKEN" ? { authToken: key } : { apiKey: key ?? "unused" }),
      baseURL: url.replace(/\/v1(?:\/messages)?$/, ""),
      defaultQuery: query,
      webhookKey: null,
      maxRetries: 0,
      logLevel: "off",
      openTelemetry: false,
    });
    // This also drops the ANTHROPIC_CUSTOM_HEADERS of process.env.
    this._options.defaultHeaders = { ...(!key && { "x-api-key": null }), ...headers };
  }
}

export function createAnthropicModel(service: Service, config: AnthropicConfig, { env, fetch }: ModelContext): Model {
  const endpoint = resolveEndpoint(service, config, env);
  const client = new Client(endpoint, config.headers);
  const channel = sdkChannel(
    client,
    "/v1/messages",
    fetch,
    (response) => Stream.fromSSEResponse(response, new AbortController(), client),
    // A call's arguments are part of the reply's own JSON, and its long integers must not be rounded unseen.
    parseJson,
  );
  const bodyOf = bodyBuilder(config);
  return httpModel(
    async (request, options) =>
      readReply(await channel.send(bodyOf(request, options.onText !== undefined), options, foldStream), request),
    endpoint,
    config,
  );
}

function thinkingOf(config: AnthropicConfig): ThinkingConfigParam | undefined {
  const { thinking, thinking_budget_tokens: budget, max_completion_tokens: most = Infinity } = config;
  if (thinking === false) return { type: "disabled" };
  if (budget) return { type: "enabled", budget_tokens: budget };
  if (!thinking) return undefined;
  if (!NEEDS_THINKING_BUDGET.test(config.model_name)) return { type: "adaptive" };
  return { type: "enabled", budget_tokens: Math.max(1024, Math.min(DEFAULT_THINKING_TOKENS, Math.floor(most * 0.8))) };
}

function bodyBuilder(config: AnthropicConfig): (request: ModelRequest, isWatched: boolean) => string {
  const { model_name: model, temperature, top_p, reasoning_effort: effort, cache } = config;
  const thinking = thinkingOf(config);
  const answerTokens = /claude-3-(?!7)/.test(model) ? 4096 : DEFAULT_ANSWER_TOKENS;
  const max_tokens = config.max_completion_tokens ?? answerTokens + (config.thinking_budget_tokens ?? 0);
  const mark: CacheControlEphemeral | undefined = cache
    ? { type: "ephemeral", ...(cache === "1h" && { ttl: cache }) }
    : undefined;
  const callsAllowed =
    config.parallel_tool_calls === false ? { type: "auto", disable_parallel_tool_use: true } : undefined;

  return ({ messages, tools = [], toolChoice, responseSchema }, isWatched) => {
    const [system, conversation] = splitSystem(messages);
    const schema = responseSchema && closeSchema(responseSchema).schema;
    const format = schema && { type: "json_schema", schema };
    const settings = {
      model,
      max_tokens,
      temperature,
      top_p,
      thinking,
      // This mark covers the tools too, and is shared by every trial.
      system: /\S/.test(system) ? [{ type: "text", text: system, cache_control: mark }] : undefined,
      tool_choice: tools.length === 0 ? undefined : toolChoice === "none" ? { type: "none" } : callsAllowed,
      output_config: effort || format ? { effort, format } : undefined,
      stream: isWatched || max_tokens > MAX_UNSTREAMED_TOKENS || undefined,
      ...config.extra_body,
    };
    // Writing to the cache costs extra, which a lone question would never earn back.
    const mayContinue = tools.length > 0 || conversation.length > 1;
    return requestBody(settings, {
      tools: tools.map(toolJson),
      messages: conversationJson(conversation, mayContinue ? mark : undefined),
    });
  };
}
