import type { Message, ToolSchema } from "@alidade/core";
import type {
  Base64ImageSource,
  CacheControlEphemeral,
  ContentBlockParam,
  ImageBlockParam,
} from "@anthropic-ai/sdk/resources/messages";

import { standardParameters } from "../schemas/tools.js";
import { type Image, markedText, rawTurn, splitResult } from "../wire/content.js";
import { byIdentity, toJson, toJsonItems } from "../wire/json-text.js";

export const FORMAT = "anthropic";

export const toolJson = byIdentity((tool: ToolSchema) =>
  toJson({ name: tool.name, description: tool.description, input_schema: standardParameters(tool).schema }),
);

const blocksJson = byIdentity((message: Message) => toJsonItems(rawTurn(message, FORMAT) ?? blocksOf(message)));

/** Another provider's ids may hold other characters. */
const legalId = (id: string): string => id.replace(/[^\w-]/g, "_");

function imageBlock({ mediaType, data }: Image): ImageBlockParam {
  return { type: "image", source: { type: "base64", media_type: mediaType as Base64ImageSource["media_type"], data } };
}

function blocksOf(message: Message): ContentBlockParam[] {
  if (message.role === "tool") {
    const { text, images } = splitResult(message);
    const result = { type: "tool_result" as const, tool_use_id: legalId(message.callId) };
    if (images.length === 0) return [{ ...result, content: text, is_error: message.isError || undefined }];
    // `is_error` is refused on a result that holds anything but text.
    return [{ ...result, content: [{ type: "text", text: markedText(message, text) }, ...images.map(imageBlock)] }];
  }
  // Blank text blocks are refused.
  const hasText = /\S/.test(message.text);
  if (message.role !== "assistant") return [{ type: "text", text: hasText ? message.text : "(empty)" }];
  return [
    ...(hasText ? [{ type: "text" as const, text: message.text }] : []),
    ...message.toolCalls.map(({ id, name, arguments: input }) => ({
      type: "tool_use" as const,
      id: legalId(id),
      name,
      input,
    })),
  ];
}

/** Neighbours of one role become one message, since all results of a turn must arrive together. */
export function conversationJson(messages: readonly Message[], mark: CacheControlEphemeral | undefined): string[] {
  const turns: { role: string; blocks: string }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const blocks = blocksJson(message);
    const last = turns.at(-1);
    if (!blocks) continue;
    if (last?.role === role) last.blocks += `,${blocks}`;
    else turns.push({ role, blocks });
  }
  const last = turns.at(-1);
  if (mark && last?.role === "user") last.blocks = `${last.blocks.slice(0, -1)},"cache_control":${toJson(mark)}}`;
  return turns.map(({ role, blocks }) => `{"role":"${role}","content":[${blocks}]}`);
}
