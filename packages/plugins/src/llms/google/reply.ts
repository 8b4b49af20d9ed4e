import type { ModelReply, ModelRequest } from "@alidade/core";
import type { GenerateContentResponse, Part } from "@google/genai/web";

import { CallReader, toReply, usageFromTotals } from "../wire/content.js";
import { cutStream, ServiceError } from "../wire/failures.js";
import { FORMAT, wireId } from "./request.js";

type Reply = Pick<GenerateContentResponse, "candidates" | "promptFeedback" | "usageMetadata">;

const FINISHES: [RegExp, ModelReply["finish"]][] = [
  [/MAX_TOKENS|CONTINUATION/, "length"],
  [/FUNCTION_CALL|TOOL_CALL/, "malformed-call"],
  [/SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED_CONTENT|SPII/, "refusal"],
];

const isBareText = (part: Part): boolean => part.text !== undefined && !part.thoughtSignature;

export async function foldStream(chunks: AsyncIterable<Reply>, onText: (text: string) => void): Promise<Reply> {
  const reply: Reply = {};
  const parts: Part[] = [];
  let finishReason;
  for await (const { candidates, promptFeedback, usageMetadata } of chunks) {
    reply.promptFeedback ??= promptFeedback;
    reply.usageMetadata = usageMetadata ?? reply.usageMetadata;
    finishReason = candidates?.[0]?.finishReason ?? finishReason;
    for (const part of candidates?.[0]?.content?.parts ?? []) {
      if (part.text && !part.thought) onText(part.text);
      // A part with a signature must go back as it came.
      const last = parts.at(-1);
      if (last && isBareText(last) && isBareText(part) && last.thought === part.thought) last.text += part.text ?? "";
      else parts.push({ ...part });
    }
  }
  if (!finishReason && !reply.promptFeedback?.blockReason) throw cutStream();
  return { ...reply, candidates: [{ content: { parts }, finishReason }] };
}

export function readReply(
  { candidates, promptFeedback, usageMetadata: usage = {} }: Reply,
  request: ModelRequest,
): ModelReply {
  const candidate = candidates?.[0];
  const isBlocked = Boolean(promptFeedback?.blockReason);
  if (!candidate && !isBlocked) throw new ServiceError("The reply has no candidates.");
  const reader = new CallReader(request.messages);
  const parts = (candidate?.content?.parts ?? [])
    .filter((part) => part.text !== "" || part.thoughtSignature)
    .map((part) => {
      if (!part.functionCall) return part;
      // Gemini gives a call whole or not at all.
      const { id } = reader.read(part.functionCall.id, part.functionCall.name, part.functionCall.args, false);
      const { id: given, ...call } = part.functionCall;
      return { ...part, functionCall: wireId(id) ? part.functionCall : call };
    });
  const textOf = (thought: boolean): string =>
    parts.map((part) => (Boolean(part.thought) === thought ? (part.text ?? "") : "")).join("");
  const { promptTokenCount = 0, toolUsePromptTokenCount = 0, candidatesTokenCount = 0, thoughtsTokenCount = 0 } = usage;
  return toReply({
    text: textOf(false),
    toolCalls: reader.calls,
    reasoning: textOf(true),
    raw: { format: FORMAT, value: parts },
    finish: isBlocked
      ? "refusal"
      : (FINISHES.find(([reason]) => reason.test(candidate?.finishReason ?? ""))?.[1] ?? "stop"),
    usage: usageFromTotals(
      promptTokenCount + toolUsePromptTokenCount,
      usage.cachedContentTokenCount,
      candidatesTokenCount + thoughtsTokenCount,
      thoughtsTokenCount,
    ),
  });
}
