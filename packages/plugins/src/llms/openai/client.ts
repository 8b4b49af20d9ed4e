import type { ModelContext } from "@alidade/core";
import { OpenAI } from "openai/client";
import { APIError } from "openai/core/error";
import { Stream } from "openai/core/streaming";

import type { Endpoint } from "../endpoint.js";
import { type Channel, sdkChannel } from "../wire/sdk-channel.js";

/** `null` removes a header that the SDK would send. */
export type HeaderValues = Record<string, string | null | undefined>;

class Client extends OpenAI {
  constructor({ url, query, key }: Endpoint, headers: HeaderValues) {
    // Whatever is left undefined here, the SDK would take from process.env.
    super({
      baseURL: url,
      defaultQuery: query,
      apiKey: key ?? "unused",
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      maxRetries: 0,
      logLevel: "off",
    });
    this._options.defaultHeaders = { ...(!key && { Authorization: null }), ...headers };
  }

  /** The SDK keeps only a body's `error` field, which compatible services do not all have. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, body, text, headers);
  }
}

export function openAiChannel(
  endpoint: Endpoint,
  path: string,
  headers: HeaderValues,
  { fetch }: ModelContext,
): Channel {
  const client = new Client(endpoint, headers);
  return sdkChannel(client, path, fetch, (response) => Stream.fromSSEResponse(response, new AbortController(), client));
}
