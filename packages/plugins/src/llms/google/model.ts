import type { Model, ModelContext, ModelRequest } from "@alidade/core";
// This entry of the SDK reads no process.env, prints nothing, and loads in a quarter of the time.
import {
  FunctionCallingConfigMode,
  type GenerateContentConfig,
  GoogleGenAI,
  type ThinkingLevel,
} from "@google/genai/web";

import { resolveEndpoint, type Service } from "../endpoint.js";
import { splitSystem } from "../wire/content.js";
import { readJsonReply } from "../wire/failures.js";
import { httpModel } from "../wire/http-model.js";
import { wellFormed } from "../wire/json-text.js";
import type { GoogleConfig } from "./definition.js";
import { foldStream, readReply } from "./reply.js";
import { contentsOf, declarationOf, replySchemaOf } from "./request.js";

export function createGoogleModel(service: Service, config: GoogleConfig, { env, fetch }: ModelContext): Model {
  const endpoint = resolveEndpoint(service, config, env);
  const [, baseUrl, apiVersion = "v1beta"] = /^(.*?)(?:\/(v1(?:alpha|beta)?))?$/.exec(endpoint.url) ?? [];
  const { models } = new GoogleGenAI({
    apiKey: endpoint.key ?? "unused",
    apiVersion,
    httpOptions: {
      baseUrl,
      headers: config.headers,
      extraBody: config.extra_body,
      fetch: keepingErrors(withQuery(fetch, endpoint.query)),
    },
  });

  return httpModel(
    async (request, { signal, onText }) => {
      const [system, conversation] = splitSystem(request.messages);
      const parameters = {
        model: config.model_name,
        contents: contentsOf(conversation),
        config: {
          ...settingsOf(config, request),
          systemInstruction: wellFormed(system) || undefined,
          abortSignal: signal,
        },
      };
      const reply = onText
        ? await foldStream(await models.generateContentStream(parameters), onText)
        : await models.generateContent(parameters);
      return readReply(reply, request);
    },
    endpoint,
    config,
  );
}

/** The SDK has no setting for a gateway's query. */
function withQuery(fetch: ModelContext["fetch"], query: Record<string, string>): ModelContext["fetch"] {
  const added = new URLSearchParams(query).toString();
  return added
    ? (url, init) => fetch(`${url as string}${(url as string).includes("?") ? "&" : "?"}${added}`, init)
    : fetch;
}

/** The SDK's errors lack the headers, and it drops an error body that comes under status 200. */
function keepingErrors(fetch: ModelContext["fetch"]): ModelContext["fetch"] {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (response.ok && response.headers.get("content-type")?.includes("text/event-stream")) return response;
    const body = await readJsonReply(response);
    return Object.assign(response, { json: () => Promise.resolve(body) });
  };
}

function settingsOf(
  config: GoogleConfig,
  { tools = [], toolChoice, responseSchema }: ModelRequest,
): GenerateContentConfig {
  const settings: GenerateContentConfig = {
    temperature: config.temperature,
    topP: config.top_p,
    seed: config.seed,
    // Most models refuse any penalty, even zero.
    frequencyPenalty: config.frequency_penalty || undefined,
    presencePenalty: config.presence_penalty || undefined,
    maxOutputTokens: config.max_completion_tokens,
  };
  if (!/gemini-(?:1|2\.0)|gemma/.test(config.model_name)) {
    settings.thinkingConfig = {
      includeThoughts: config.thinking_budget_tokens !== 0,
      thinkingBudget: config.thinking_budget_tokens,
      thinkingLevel: config.reasoning_effort?.toUpperCase() as ThinkingLevel | undefined,
    };
  }
  if (tools.length > 0) {
    settings.tools = [{ functionDeclarations: tools.map(declarationOf) }];
    if (toolChoice === "none")
      settings.toolConfig = { functionCallingConfig: { mode: FunctionCallingConfigMode.NONE } };
  } else if (responseSchema) {
    // Gemini 2 refuses a reply schema beside tools.
    settings.responseMimeType = "application/json";
    settings.responseJsonSchema = replySchemaOf(responseSchema);
  }
  return settings;
}
