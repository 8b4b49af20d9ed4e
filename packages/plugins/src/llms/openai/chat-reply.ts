import type { ModelCallOptions } from "@alidade/core";
import type { CompletionUsage } from "openai/resources/completions";

import { cutStream } from "../wire/failures.js";

// Compatible servers leave out or add to what the SDK's types promise.

export type ChatContent = string | { text?: string; thinking?: ChatContent }[] | null | undefined;

interface ChatCall {
  index?: number;
  id?: string | null;
  type?: string;
  function?: { name?: string; arguments?: unknown };
}

interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

export interface ChatMessage {
  content?: ChatContent;
  refusal?: string | null;
  tool_calls?: ChatCall[] | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  thinking_blocks?: (ReasoningDetail & { thinking?: string; signature?: string })[] | null;
  extra_content?: unknown;
}

export interface ChatReply {
  choices?: { message?: ChatMessage; delta?: ChatMessage; finish_reason?: string | null; error?: unknown }[];
  usage?: (Partial<CompletionUsage> & { prompt_cache_hit_tokens?: number }) | null;
}

export function textIn(content: ChatContent): string {
  return Array.isArray(content) ? content.map(({ text = "" }) => text).join("") : (content ?? "");
}

export async function foldChatStream(
  chunks: AsyncIterable<ChatReply>,
  onText: ModelCallOptions["onText"],
): Promise<ChatReply> {
  const message: ChatMessage = {};
  let content = "";
  let finish: string | null | undefined;
  let usage: ChatReply["usage"];
  for await (const chunk of chunks) {
    usage = chunk.usage ?? usage;
    const choice = chunk.choices?.[0];
    if (choice?.error) return chunk;
    finish = choice?.finish_reason || finish;
    if (!choice?.delta) continue;
    const text = textIn(choice.delta.content);
    content += text;
    if (text) onText?.(text);
    addDelta(message, choice.delta);
  }
  if (!finish) throw cutStream();
  return { choices: [{ message: { ...message, content }, finish_reason: finish }], usage };
}

function addDelta(message: ChatMessage, delta: ChatMessage): void {
  for (const name of ["refusal", "reasoning_content", "reasoning"] as const) {
    if (typeof delta[name] === "string") message[name] = (message[name] ?? "") + delta[name];
  }
  if (delta.extra_content) message.extra_content = delta.extra_content;
  for (const call of delta.tool_calls ?? []) addCall((message.tool_calls ??= []), call);
  for (const detail of delta.reasoning_details ?? []) addReasoning((message.reasoning_details ??= []), detail);
  for (const block of delta.thinking_blocks ?? []) addReasoning((message.thinking_blocks ??= []), block);
}

/** Some servers give no `index`, or the same one to every call. A new id or a second name then tells a new call. */
function addCall(calls: ChatCall[], { id, function: piece, ...rest }: ChatCall): void {
  let call = calls.findLast(({ index }) => rest.index === undefined || index === rest.index);
  const isNew = id && call?.id ? id !== call.id : piece?.name && call?.function?.name;
  if (!call || isNew) calls.push((call = {}));
  const { name, arguments: sofar = "" } = call.function ?? {};
  const more = piece?.arguments ?? "";
  Object.assign(call, Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null)));
  call.id ||= id;
  call.function = {
    name: name || piece?.name,
    arguments: typeof more === "string" && typeof sofar === "string" ? sofar + more : more || sofar,
  };
}

/** Readable reasoning arrives in pieces and ends with its signature. Encrypted blocks arrive whole. */
function addReasoning(blocks: object[], piece: object): void {
  const last = blocks.at(-1) as Record<string, unknown> | undefined;
  const { type, index, data } = piece as Record<string, unknown>;
  if (!last || last.signature || data || last.type !== type || last.index !== index) {
    blocks.push({ ...piece });
    return;
  }
  for (const [name, value] of Object.entries(piece)) {
    const isProse = ["text", "summary", "thinking"].includes(name) && typeof last[name] === "string";
    if (value) last[name] = isProse ? String(last[name]) + String(value) : value;
  }
}
