import {
  type Message,
  type ModelReply,
  type Part,
  textOf,
  type ToolCall,
  type ToolMessage,
  type Usage,
} from "@alidade/core";
import { isRecord, parseJson } from "@alidade/dsl";

import { exactArguments } from "./exact-arguments.js";

export type Image = Extract<Part, { type: "image" }>;

export const dataUrl = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`;

/** A tool's result as text, never empty, and the images of a type that `accepted` matches. Others become placeholders. */
export function splitResult(
  { content }: ToolMessage,
  accepted = /^image\/(?:png|jpeg|gif|webp)$/,
): { text: string; images: Image[] } {
  const text = textOf(content);
  const images = content.filter((part): part is Image => part.type === "image" && accepted.test(part.mediaType));
  return { text: /\S/.test(text) ? text : "(no output)", images };
}

/** For a result that has no field to say that it failed. */
export function markedText({ isError }: ToolMessage, text: string): string {
  return isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;
}

/** The provider's own turn, if it was this format that produced the message. */
export function rawTurn<Turn>(message: Message, format: string): Turn | undefined {
  return message.role === "assistant" && message.raw?.format === format ? (message.raw.value as Turn) : undefined;
}

/** The leading system messages, and the rest. */
export function splitSystem(messages: readonly Message[]): [system: string, rest: readonly Message[]] {
  const texts: string[] = [];
  for (const message of messages) {
    if (message.role !== "system") break;
    texts.push(message.text);
  }
  return [texts.join("\n\n"), messages.slice(texts.length)];
}

/** Reads a reply's tool calls one by one, so that each has an id of its own and usable arguments or a reason why not. */
export class CallReader {
  readonly calls: ToolCall[] = [];
  #taken: Set<string> | undefined;

  constructor(private readonly conversation: readonly Message[]) {}

  /** `input` is JSON text or an object. `mayBeCut` is for the last thing in a reply that met the token limit. */
  read(id: string | null | undefined, name: string | undefined, input: unknown, mayBeCut: boolean): ToolCall {
    const call = { id: this.#uniqueId(id), name: name || "unnamed", ...readArguments(input, mayBeCut) };
    this.calls.push(call);
    return call;
  }

  #uniqueId(given: string | null | undefined): string {
    const taken = (this.#taken ??= idsIn(this.conversation));
    let id = given;
    // Mistral takes only nine letters and digits.
    for (let count = taken.size; !id || taken.has(id); count++) id = `mint${String(count).padStart(5, "0")}`;
    taken.add(id);
    return id;
  }
}

export const isMintedId = (id: string): boolean => /^mint\d{5,}$/.test(id);

function idsIn(conversation: readonly Message[]): Set<string> {
  const ids = new Set<string>();
  for (const message of conversation) {
    if (message.role === "assistant") for (const { id } of message.toolCalls) ids.add(id);
  }
  return ids;
}

const CUT_OFF = "The arguments were cut off by the output limit. Make the call again with shorter arguments.";

function readArguments(input: unknown, mayBeCut: boolean): Pick<ToolCall, "arguments" | "malformed"> {
  const malformed = (reason: string): Pick<ToolCall, "arguments" | "malformed"> => ({
    arguments: {},
    malformed: mayBeCut ? CUT_OFF : reason,
  });
  // Only text shows whether it is whole: a provider that parses for us closes whatever was open.
  const isText = typeof input === "string" && /\S/.test(input);
  if (mayBeCut && !isText) return malformed(CUT_OFF);
  try {
    const value: unknown = (isText ? parseJson(input) : typeof input === "string" ? null : input) ?? {};
    return isRecord(value) ? exactArguments(value) : malformed("The arguments must be a JSON object.");
  } catch {
    return malformed("The arguments are not valid JSON; they may have been cut off. Make the call again.");
  }
}

type Count = number | null | undefined;

/** Buckets from totals that include their details, as OpenAI's do. */
export function usageFromTotals(input: Count, cached: Count, output: Count, reasoning: Count): Usage {
  return {
    input: Math.max(0, (input ?? 0) - (cached ?? 0)),
    cachedInput: cached ?? 0,
    output: Math.max(0, (output ?? 0) - (reasoning ?? 0)),
    reasoning: reasoning ?? 0,
  };
}

export interface ReplyParts extends Omit<ModelReply, "message" | "cacheWrite"> {
  text: string;
  toolCalls: ToolCall[];
  reasoning: string;
  raw: { format: string; value: unknown } | undefined;
  cacheWrite?: Count;
}

/** Leaves out what is empty, since every reply is journalled. */
export function toReply({ text, toolCalls, reasoning, raw, finish, usage, cacheWrite }: ReplyParts): ModelReply {
  const reply: ModelReply = { message: { role: "assistant", text, toolCalls }, finish, usage };
  if (reasoning) reply.message.reasoning = reasoning;
  if (raw) reply.message.raw = raw;
  if (cacheWrite) reply.cacheWrite = cacheWrite;
  return reply;
}
