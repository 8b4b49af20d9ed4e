import type { IncomingMessage } from "node:http";

import { messageOf } from "@alidade/core";

import { Refusal } from "../refusals.js";

async function bytesOf(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = (): Refusal => new Refusal(413, "body-too-large", `A request's body holds up to ${maxBytes} bytes.`);
  if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((length += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** No body counts as `{}`. Hono's own limit needs the global `Request` replaced, which providers' SDKs use too. */
export async function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  try {
    const bytes = await bytesOf(request, maxBytes);
    if (bytes.length === 0) return {};
    if (!/^application\/json\b/i.test(request.headers["content-type"] ?? "")) {
      throw new Refusal(415, "not-json", "Send the body with `Content-Type: application/json`.");
    }
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(400, "not-json", `The body is not JSON: ${messageOf(error)}`);
  }
}
