import type { Message, ToolSchema } from "@alidade/core";
import type { JsonSchema } from "@alidade/dsl";
import type { Content, FunctionDeclaration, Part } from "@google/genai/web";

import { convertSchema } from "../schemas/convert-schema.js";
import { GEMINI } from "../schemas/gemini-dialect.js";
import { geminiParameters } from "../schemas/tools.js";
import { isMintedId, rawTurn, splitResult } from "../wire/content.js";
import { byIdentity, wellFormed } from "../wire/json-text.js";

export const FORMAT = "gemini";

/** Google's stand-in signature for a call that Gemini did not make. */
const NO_SIGNATURE = "skip_thought_signature_validator";

export const declarationOf = byIdentity((tool: ToolSchema): FunctionDeclaration => ({
  name: tool.name,
  description: tool.description,
  parametersJsonSchema: geminiParameters(tool).schema,
}));

export const replySchemaOf = byIdentity((schema: JsonSchema) => convertSchema(schema, GEMINI, "any").schema);

/** Gemini pairs calls and results by their order, so an id that it did not give is not sent. */
export const wireId = (id: string): string | undefined => (isMintedId(id) ? undefined : id);

const partsOf = byIdentity((message: Message): Part[] => {
  if (message.role === "tool") {
    const { text, images } = splitResult(message, /^image\/(?:png|jpeg|webp|heic|heif)$/);
    const response = { [message.isError ? "error" : "output"]: wellFormed(text) };
    return [
      { functionResponse: { id: wireId(message.callId), name: message.name, response } },
      ...images.map(({ mediaType, data }) => ({ inlineData: { mimeType: mediaType, data } })),
    ];
  }
  const text = wellFormed(message.text);
  if (message.role !== "assistant") return [{ text: text || "(empty)" }];
  return (
    rawTurn<Part[]>(message, FORMAT) ?? [
      ...(text ? [{ text }] : []),
      ...message.toolCalls.map(({ id, name, arguments: args }, index) => ({
        functionCall: { id: wireId(id), name, args },
        thoughtSignature: index === 0 ? NO_SIGNATURE : undefined,
      })),
    ]
  );
});

/** All results of a turn go in one content with nothing else, so their images follow in the next. */
export function contentsOf(messages: readonly Message[]): Content[] {
  const contents: Content[] = [];
  const results: Part[] = [];
  const images: Part[] = [];
  for (const [index, message] of messages.entries()) {
    const parts = partsOf(message);
    if (message.role !== "tool") {
      contents.push({ role: message.role === "assistant" ? "model" : "user", parts });
      continue;
    }
    for (const part of parts) (part.functionResponse ? results : images).push(part);
    if (messages[index + 1]?.role === "tool") continue;
    contents.push({ role: "user", parts: results.splice(0) }, { role: "user", parts: images.splice(0) });
  }
  return contents.filter(({ parts }) => parts?.length);
}
