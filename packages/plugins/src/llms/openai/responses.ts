import type { Message, Model, ModelCallOptions, ModelReply, ModelRequest, ToolSchema } from "@alidade/core";
import type {
  FunctionTool,
  Response as Reply,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";

import { openAiReplyFormat } from "../schemas/reply-schema.js";
import { standardParameters } from "../schemas/tools.js";
import { CallReader, dataUrl, markedText, rawTurn, splitResult, toReply, usageFromTotals } from "../wire/content.js";
import { cutStream, ServiceError } from "../wire/failures.js";
import { byIdentity, requestBody, toJson, toJsonItems } from "../wire/json-text.js";
import type { Channel } from "../wire/sdk-channel.js";

export interface ResponsesSettings {
  /** Sent with every request. */
  fields: { model: string; text?: object } & Record<string, unknown>;
  parallelToolCalls: boolean | undefined;
}

const FORMAT = "openai-responses";

const toolJson = byIdentity((tool: ToolSchema) => {
  const { name, description } = tool;
  const parameters = standardParameters(tool).schema;
  // Strict mode, the default here, would make every optional parameter required.
  return toJson({ type: "function", name, description, parameters, strict: false } satisfies FunctionTool);
});

const messageJson = byIdentity((message: Message) => toJsonItems(rawTurn(message, FORMAT) ?? itemsOf(message)));

function itemsOf(message: Message): ResponseInputItem[] {
  if (message.role === "tool") {
    const { text: bare, images } = splitResult(message);
    const text = markedText(message, bare);
    const parts = images.map((image) => ({ type: "input_image" as const, image_url: dataUrl(image) }));
    const output = parts.length > 0 ? [{ type: "input_text" as const, text }, ...parts] : text;
    return [{ type: "function_call_output", call_id: message.callId, output }];
  }
  const said = { role: message.role, content: message.text };
  if (message.role !== "assistant") return [said];
  const calls = message.toolCalls.map(({ id, name, arguments: input }) => ({
    type: "function_call" as const,
    call_id: id,
    name,
    arguments: toJson(input),
  }));
  return message.text ? [said, ...calls] : calls;
}

export function responses(channel: Channel, settings: ResponsesSettings): Model["generate"] {
  return async (request, options) => {
    const { messages, tools = [], toolChoice, responseSchema } = request;
    const fields = { ...settings.fields };
    if (tools.length > 0) {
      if (toolChoice === "none") fields.tool_choice = "none";
      fields.parallel_tool_calls = settings.parallelToolCalls;
    }
    const format = responseSchema && openAiReplyFormat(responseSchema);
    if (format) fields.text = { ...fields.text, format: { type: "json_schema", ...format } };
    if (options.onText) fields.stream = true;
    const body = requestBody(fields, { tools: tools.map(toolJson), input: messages.map(messageJson).filter(Boolean) });
    return readReply(await channel.send(body, options, foldStream), request);
  };
}

async function foldStream(
  events: AsyncIterable<ResponseStreamEvent>,
  onText: ModelCallOptions["onText"],
): Promise<Reply> {
  const output: ResponseOutputItem[] = [];
  let reply: Reply | undefined;
  for await (const event of events) {
    if (event.type === "error") throw new ServiceError(event);
    if (event.type === "response.output_text.delta") onText?.(event.delta);
    // Only these carry a reasoning item's final encrypted content.
    if (event.type === "response.output_item.done") output.push(event.item);
    if (
      event.type === "response.completed" ||
      event.type === "response.incomplete" ||
      event.type === "response.failed"
    ) {
      reply = event.response;
    }
  }
  if (!reply) throw cutStream();
  return { ...reply, output: [...output, ...(reply.output ?? []).slice(output.length)] };
}

function readReply(reply: Reply, request: ModelRequest): ModelReply {
  const { output, usage } = reply;
  if (reply.error || !Array.isArray(output) || reply.status === "failed") throw new ServiceError(reply.error ?? reply);
  const isCut = reply.status === "incomplete" && reply.incomplete_details?.reason !== "content_filter";
  const reader = new CallReader(request.messages);
  const items = output.map((item) => {
    if (item.type !== "function_call") return item;
    const call = reader.read(item.call_id, item.name, item.arguments, isCut && item === output.at(-1));
    return { ...item, call_id: call.id, arguments: call.malformed ? "{}" : toJson(call.arguments) };
  });
  // Reasoning is refused without the item that followed it, and nothing is stored that could stand in for its content.
  const kept = items
    .slice(0, items.findLastIndex(({ type }) => type !== "reasoning") + 1)
    .filter((item) => item.type !== "reasoning" || item.encrypted_content || item.content?.length);

  const messages = output.filter((item) => item.type === "message");
  const answers = messages.filter(({ phase }) => phase === "final_answer");
  const parts = (answers.length > 0 ? answers : messages).flatMap(({ content }) => content);
  const isRefusal = parts.some(({ type }) => type === "refusal") || (reply.status === "incomplete" && !isCut);
  const details = usage?.input_tokens_details;
  return toReply({
    text: parts.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join(""),
    toolCalls: reader.calls,
    reasoning: output
      .flatMap((item) => (item.type === "reasoning" ? [...(item.summary ?? []), ...(item.content ?? [])] : []))
      .map(({ text }) => text)
      .join("\n\n"),
    raw: { format: FORMAT, value: kept },
    finish: isRefusal ? "refusal" : isCut ? "length" : "stop",
    usage: usageFromTotals(
      usage?.input_tokens,
      details?.cached_tokens,
      usage?.output_tokens,
      usage?.output_tokens_details?.reasoning_tokens,
    ),
    cacheWrite: details?.cache_write_tokens,
  });
}
