import { type AlidadeError, type Message, type ModelRequest, textOf, type ToolMessage } from "@alidade/core";

import { byIdentity } from "./json-text.js";

const REFUSED_IMAGE = / said.*(?:image|multi-?modal|\bvision)/is;
const REFUSED_SCHEMA = / said.*(?:response_?format|json_?schema|output_config\.format|text\.format|output format)/is;

const hasImage = (message: Message): message is ToolMessage =>
  message.role === "tool" && message.content.some(({ type }) => type === "image");

const withPlaceholders = byIdentity((message: ToolMessage): ToolMessage => ({
  ...message,
  content: [{ type: "text", text: textOf(message.content) }],
}));

/**
 * Images and reply schemas are extras that some models refuse, and no list says which. Only the very thing that was
 * refused is left out afterwards, so that one trial's broken image does not blind the others.
 */
export class RefusedExtras {
  readonly #refused = new WeakSet<object>();
  #refusedAnImage = false;

  constructor(private readonly vision: boolean | undefined) {}

  omitFrom(request: ModelRequest): ModelRequest {
    const blind = this.vision === false;
    if (blind || this.#refusedAnImage) {
      const messages = request.messages.map((message) =>
        hasImage(message) && (blind || this.#refused.has(message)) ? withPlaceholders(message) : message,
      );
      request = { ...request, messages };
    }
    const { responseSchema } = request;
    return responseSchema && this.#refused.has(responseSchema) ? { ...request, responseSchema: undefined } : request;
  }

  /** Whether the error blames an extra of this request, which is then worth sending without it. */
  learnFrom(error: AlidadeError, { messages, responseSchema }: ModelRequest): boolean {
    if (!["bad-request", "unknown-model", "unavailable"].includes(error.code)) return false;
    // llama.cpp refuses images with a 500, and OpenRouter with a 404.
    if (error.retryable && !/not support/i.test(error.message)) return false;
    if (responseSchema && REFUSED_SCHEMA.test(error.message)) {
      this.#refused.add(responseSchema);
      return true;
    }
    const latest = messages.findLast(hasImage);
    if (!latest || this.vision || !REFUSED_IMAGE.test(error.message)) return false;
    this.#refused.add(latest);
    return (this.#refusedAnImage = true);
  }
}
