import type { ModelCallOptions } from "@alidade/core";

import { readJsonReply } from "./failures.js";

interface Call {
  body?: unknown;
  signal?: AbortSignal | null | undefined;
}

interface BuiltRequest {
  req: RequestInit;
  url: string;
  timeout: number;
}

/** What the OpenAI and Anthropic clients have in common. */
export interface SdkClient {
  post(path: string, call: Call & { headers: Record<string, string> }): { asResponse(): Promise<Response> };
  buildRequest(call: Call): Promise<BuiltRequest>;
  fetchWithTimeout(url: string, init: RequestInit | undefined, ...rest: never[]): Promise<Response>;
}

export interface Channel {
  /** Posts a JSON body. A stream is folded into the reply that the service would have sent whole. */
  send<Reply, Event>(
    body: string,
    options: ModelCallOptions,
    fold: (events: AsyncIterable<Event>, onText: ModelCallOptions["onText"]) => Promise<Reply>,
  ): Promise<Reply>;
}

const JSON_BODY = { "content-type": "application/json" };

const isEventStream = (response: Response): boolean =>
  response.headers.get("content-type")?.includes("text/event-stream") ?? false;

/**
 * Sends to one path of a client that is used for nothing else, and spares it the work that each request would repeat.
 * `parse` reads a reply that is not streamed.
 */
export function sdkChannel(
  client: SdkClient,
  path: string,
  fetch: typeof globalThis.fetch,
  eventsOf: <Event>(response: Response) => AsyncIterable<Event>,
  parse?: (text: string) => unknown,
): Channel {
  const build = client.buildRequest.bind(client);
  let built: BuiltRequest | undefined;
  client.buildRequest = async (call) => {
    if (!built) {
      const first = await build({ ...call, body: "{}", signal: undefined });
      built = { ...first, req: { ...first.req, headers: Object.fromEntries(new Headers(first.req.headers)) } };
    }
    return { ...built, req: { ...built.req, body: call.body as string, signal: call.signal } };
  };
  // The signal already carries our time limit, which unlike the SDK's also covers the body.
  client.fetchWithTimeout = async (url, init) => {
    const response = await fetch(url, init);
    // The Anthropic client looks at `body`, which would build a web stream that nobody reads.
    return isEventStream(response) ? response : Object.defineProperty(response, "body", { value: null });
  };

  return {
    async send<Reply, Event>(
      body: string,
      { signal, onText }: ModelCallOptions,
      fold: (events: AsyncIterable<Event>, onText: ModelCallOptions["onText"]) => Promise<Reply>,
    ) {
      const response = await client.post(path, { body, signal, headers: JSON_BODY }).asResponse();
      return isEventStream(response)
        ? fold(eventsOf(response), onText)
        : ((await readJsonReply(response, parse)) as Reply);
    },
  };
}
