import type { JsonSchema } from "@alidade/dsl";

/** `data` is base64. */
export type Part = { type: "text"; text: string } | { type: "image"; mediaType: string; data: string };

export interface ToolCall {
  /** Never empty, and unique in its conversation. */
  id: string;
  name: string;
  arguments: Record<string, unknown>;
  /** Why the model's arguments are unusable, such as being cut off. Such a call is answered but never run. */
  malformed?: string;
}

export interface AssistantMessage {
  role: "assistant";
  text: string;
  toolCalls: ToolCall[];
  /** Readable reasoning, for transcripts only. */
  reasoning?: string;
  /** The provider's own turn, as JSON. A provider that knows `format` sends it back unchanged. */
  raw?: { format: string; value: unknown };
}

export interface ToolMessage {
  role: "tool";
  callId: string;
  name: string;
  content: Part[];
  isError: boolean;
}

/** Never change a message once it is sent: conversions and hashes are cached by its identity. */
export type Message = { role: "system" | "user"; text: string } | AssistantMessage | ToolMessage;

export interface ToolSchema {
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

export interface ModelRequest {
  messages: readonly Message[];
  /** Reuse the same array, or at least the same objects: conversions and hashes are cached by identity. */
  tools?: readonly ToolSchema[];
  /** `none` keeps the tools in view, so that a cached prefix holds, but forbids calls. */
  toolChoice?: "auto" | "none";
  /** Asks for a JSON reply of this shape, where the provider can enforce one. */
  responseSchema?: JsonSchema;
}

/** Token counts. The buckets do not overlap. */
export interface Usage {
  input: number;
  cachedInput: number;
  output: number;
  reasoning: number;
}

export interface ModelReply {
  message: AssistantMessage;
  /** Whether tools were called is told by `message.toolCalls` alone. `pause` asks to be called again as it stands. */
  finish: "stop" | "length" | "refusal" | "pause" | "malformed-call";
  usage: Usage;
  /** The part of `usage.input` that was written to the provider's cache, which some price higher. */
  cacheWrite?: number;
}

export function noUsage(): Usage {
  return { input: 0, cachedInput: 0, output: 0, reasoning: 0 };
}

export function addUsage(total: Usage, more: Usage): void {
  total.input += more.input;
  total.cachedInput += more.cachedInput;
  total.output += more.output;
  total.reasoning += more.reasoning;
}

export function totalTokens({ input, cachedInput, output, reasoning }: Usage): number {
  return input + cachedInput + output + reasoning;
}

export function textOf(parts: readonly Part[]): string {
  return parts.map((part) => (part.type === "text" ? part.text : `[${part.mediaType} image]`)).join("\n");
}
