import type { ModelCallOptions, ModelReply, ModelRequest } from "@alidade/core";
import type {
  ContentBlock,
  Message,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages";

import { CallReader, toReply, usageFromTotals } from "../wire/content.js";
import { cutStream, ServiceError } from "../wire/failures.js";
import { FORMAT } from "./request.js";

const FINISHES: Record<string, ModelReply["finish"]> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
  pause_turn: "pause",
  schema_enforcement_failed: "malformed-call",
};

/** A streamed call's `input` stays text, so that a cut can be told from a whole. */
export async function foldStream(
  events: AsyncIterable<RawMessageStreamEvent>,
  onText: ModelCallOptions["onText"],
): Promise<Message> {
  let message: Message | undefined;
  for await (const event of events) {
    if (event.type === "message_start") message = { ...event.message, content: [] };
    if (!message) continue;
    if (event.type === "content_block_start") message.content[event.index] = event.content_block;
    if (event.type === "content_block_delta") {
      addDelta(message.content[event.index], event.delta);
      if (event.delta.type === "text_delta") onText?.(event.delta.text);
    }
    if (event.type === "message_delta") {
      const counted = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      message = {
        ...message,
        stop_reason: event.delta.stop_reason,
        usage: { ...message.usage, ...Object.fromEntries(counted) },
      };
    }
  }
  if (!message?.stop_reason) throw cutStream();
  return message;
}

function addDelta(block: ContentBlock | undefined, delta: RawContentBlockDelta): void {
  if (block?.type === "text" && delta.type === "text_delta") block.text += delta.text;
  if (block?.type === "thinking" && delta.type === "thinking_delta") block.thinking += delta.thinking;
  if (block?.type === "thinking" && delta.type === "signature_delta") block.signature = delta.signature;
  if (block?.type === "tool_use" && delta.type === "input_json_delta") {
    block.input = (typeof block.input === "string" ? block.input : "") + delta.partial_json;
  }
}

export function readReply(message: Message, request: ModelRequest): ModelReply {
  const { content, usage } = message;
  if (!Array.isArray(content)) throw new ServiceError(message);
  const finish = FINISHES[message.stop_reason ?? ""] ?? "stop";
  const reader = new CallReader(request.messages);
  const blocks = content.flatMap((block): ContentBlock[] => {
    if (block.type === "text") return /\S/.test(block.text) ? [block] : [];
    // Thinking that was cut off has no signature, and could not be sent back.
    if (block.type === "thinking") return block.signature || finish !== "length" ? [block] : [];
    if (block.type !== "tool_use") return [block];
    const call = reader.read(block.id, block.name, block.input, finish === "length" && block === content.at(-1));
    return [{ ...block, id: call.id, input: call.arguments }];
  });
  const isPlain = blocks.every(({ type }) => type === "text" || type === "tool_use");
  const cacheWrite = usage?.cache_creation_input_tokens ?? 0;
  const cached = usage?.cache_read_input_tokens ?? 0;
  const input = (usage?.input_tokens ?? 0) + cacheWrite + cached;
  return toReply({
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    toolCalls: reader.calls,
    reasoning: content.map((block) => (block.type === "thinking" ? block.thinking : "")).join(""),
    raw: isPlain ? undefined : { format: FORMAT, value: blocks },
    finish,
    usage: usageFromTotals(input, cached, usage?.output_tokens, usage?.output_tokens_details?.thinking_tokens),
    cacheWrite,
  });
}
