import type { AssistantMessage, Message, Model, ModelReply, ModelRequest, ToolSchema } from "@alidade/core";
import type { ChatCompletionMessageParam, ChatCompletionTool } from "openai/resources/chat/completions";

import { openAiReplyFormat } from "../schemas/reply-schema.js";
import { standardParameters } from "../schemas/tools.js";
import { CallReader, dataUrl, markedText, rawTurn, splitResult, toReply, usageFromTotals } from "../wire/content.js";
import { ServiceError } from "../wire/failures.js";
import { byIdentity, requestBody, toJson } from "../wire/json-text.js";
import type { Channel } from "../wire/sdk-channel.js";
import { type ChatContent, type ChatMessage, type ChatReply, foldChatStream, textIn } from "./chat-reply.js";

export interface ChatSettings {
  /** Sent with every request. */
  fields: { model: string } & Record<string, unknown>;
  parallelToolCalls: boolean | undefined;
  /** Other servers enforce a reply schema by a grammar, which would rule out tool calls. */
  mixesSchemaAndTools: boolean;
  /** Mistral refuses `stream_options`, and a user message straight after a tool's. */
  isMistral: boolean;
}

const FORMAT = "openai-chat";

/** What services add to a message and want back. */
const OPAQUE_FIELDS = [
  "reasoning_content",
  "reasoning",
  "reasoning_details",
  "thinking_blocks",
  "extra_content",
] as const;

interface RawTurn {
  fields: Record<string, unknown>;
  /** Each call's unknown fields, such as a thought signature. */
  calls: object[];
}

const FINISHES: Record<string, ModelReply["finish"]> = {
  length: "length",
  model_length: "length",
  content_filter: "refusal",
};

const toolJson = byIdentity((tool: ToolSchema) => {
  const definition = { name: tool.name, description: tool.description, parameters: standardParameters(tool).schema };
  return toJson({ type: "function", function: definition } satisfies ChatCompletionTool);
});

/** A tool message holds only text, so its images follow in a user message. */
const messageJson = byIdentity((message: Message): { json: string; images?: string } => {
  if (message.role === "assistant") return { json: toJson(assistantParam(message)) };
  if (message.role !== "tool") return { json: toJson({ role: message.role, content: message.text }) };
  const { text, images } = splitResult(message);
  const json = toJson({
    role: "tool",
    tool_call_id: message.callId,
    content: markedText(message, text),
  } satisfies ChatCompletionMessageParam);
  if (images.length === 0) return { json };
  const content = [
    { type: "text" as const, text: `Images that ${message.name} returned (call ${message.callId}):` },
    ...images.map((image) => ({ type: "image_url" as const, image_url: { url: dataUrl(image) } })),
  ];
  return { json, images: toJson({ role: "user", content } satisfies ChatCompletionMessageParam) };
});

function assistantParam(message: AssistantMessage): ChatCompletionMessageParam {
  const raw = rawTurn<RawTurn>(message, FORMAT);
  const calls = message.toolCalls.map(({ id, name, arguments: input }, index) => ({
    ...raw?.calls[index],
    id,
    type: "function" as const,
    function: { name, arguments: toJson(input) },
  }));
  return calls.length > 0
    ? { role: "assistant", content: message.text || null, tool_calls: calls, ...raw?.fields }
    : { role: "assistant", content: message.text, ...raw?.fields };
}

const BRIDGE = toJson({ role: "assistant", content: "I have read the results." });

function conversationJson(messages: readonly Message[], isMistral: boolean): string[] {
  const items: string[] = [];
  const waitingImages: string[] = [];
  for (const [index, message] of messages.entries()) {
    const { json, images } = messageJson(message);
    items.push(json);
    if (images) waitingImages.push(images);
    const next = messages[index + 1]?.role;
    if (message.role !== "tool" || next === "tool") continue;
    if (isMistral && (next === "user" || waitingImages.length > 0)) items.push(BRIDGE);
    items.push(...waitingImages.splice(0));
  }
  return items;
}

function chatBody(request: ModelRequest, settings: ChatSettings, stream: boolean): string {
  const { messages, tools = [], toolChoice, responseSchema } = request;
  const fields: Record<string, unknown> = {};
  if (tools.length > 0) {
    if (toolChoice === "none") fields.tool_choice = "none";
    fields.parallel_tool_calls = settings.parallelToolCalls;
  }
  const mayEnforce = settings.mixesSchemaAndTools || tools.length === 0 || toolChoice === "none";
  const format = responseSchema && mayEnforce && openAiReplyFormat(responseSchema);
  if (format) fields.response_format = { type: "json_schema", json_schema: format };
  if (stream) fields.stream = true;
  if (stream && !settings.isMistral) fields.stream_options = { include_usage: true };
  return requestBody(
    { ...fields, ...settings.fields },
    { tools: tools.map(toolJson), messages: conversationJson(messages, settings.isMistral) },
  );
}

export function chatCompletions(channel: Channel, settings: ChatSettings): Model["generate"] {
  return async (request, options) => {
    const body = chatBody(request, settings, options.onText !== undefined);
    return readReply(await channel.send(body, options, foldChatStream), request);
  };
}

function readReply(reply: ChatReply, request: ModelRequest): ModelReply {
  const choice = reply.choices?.[0];
  if (!choice?.message || choice.error) throw new ServiceError(choice?.error ?? reply);
  if (/^(?:error|insufficient_system_resource)$/.test(choice.finish_reason ?? "")) {
    // Without the model's own words, which could read like the cause.
    throw new ServiceError(`The reply ended with \`${choice.finish_reason}\`.`);
  }
  const { message } = choice;
  const finish = message.refusal ? "refusal" : (FINISHES[choice.finish_reason ?? ""] ?? "stop");
  const calls = message.tool_calls ?? [];
  const reader = new CallReader(request.messages);
  for (const call of calls) {
    reader.read(call.id, call.function?.name, call.function?.arguments, finish === "length" && call === calls.at(-1));
  }
  const { text, thinking } = splitThinking(message.content);
  return toReply({
    text: text || (message.refusal ?? ""),
    toolCalls: reader.calls,
    reasoning: message.reasoning_content || message.reasoning || thinking,
    raw: rawOf(message),
    finish,
    ...readUsage(reply.usage),
  });
}

/** Servers without a reasoning parser leave the thinking in the text, and Mistral gives it as a part. */
function splitThinking(content: ChatContent): { text: string; thinking: string } {
  const text = textIn(content);
  if (Array.isArray(content)) return { text, thinking: content.map((part) => textIn(part.thinking)).join("") };
  const tagged = /^\s*<think>(.*?)<\/think>\s*/s.exec(text);
  return { text: text.slice(tagged?.[0].length), thinking: tagged?.[1]?.trim() ?? "" };
}

function rawOf(message: ChatMessage): AssistantMessage["raw"] {
  const fields = OPAQUE_FIELDS.filter((name) => (message[name] ?? null) !== null);
  const calls = (message.tool_calls ?? []).map(({ id, type, index, function: call, ...unknown }) => unknown);
  if (fields.length === 0 && calls.every((unknown) => Object.keys(unknown).length === 0)) return undefined;
  const value: RawTurn = { fields: Object.fromEntries(fields.map((name) => [name, message[name]])), calls };
  return { format: FORMAT, value };
}

function readUsage(usage: ChatReply["usage"]): Pick<ModelReply, "usage" | "cacheWrite"> {
  const { prompt_tokens: input = 0, completion_tokens: output = 0, prompt_tokens_details: details } = usage ?? {};
  const reasoning = usage?.completion_tokens_details?.reasoning_tokens ?? 0;
  // xAI and Gemini count reasoning beside the completion, not in it, which shows in the total.
  const beside = Math.max(0, (usage?.total_tokens ?? 0) - input - output);
  const cached = details?.cached_tokens ?? usage?.prompt_cache_hit_tokens;
  return {
    usage: usageFromTotals(input, cached, output + beside, reasoning || beside),
    cacheWrite: details?.cache_write_tokens,
  };
}
