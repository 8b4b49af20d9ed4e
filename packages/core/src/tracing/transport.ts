import { setTimeout as sleep } from "node:timers/promises";

import { ExportResultCode, parseKeyPairsIntoRecord } from "@opentelemetry/core";
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import type { ReadableSpan, SpanExporter } from "@opentelemetry/sdk-trace";

import type { Variables } from "../environment.js";
import { messageOf } from "../errors.js";
import { retryAfterOf } from "../network/failures.js";

export interface Destination {
  url: string;
  env: Variables;
  fetch: typeof fetch;
  warn: (error: unknown) => void;
}

const ENCODINGS = new Map([
  ["http/protobuf", { serializer: ProtobufTraceSerializer, mediaType: "application/x-protobuf" }],
  ["http/json", { serializer: JsonTraceSerializer, mediaType: "application/json" }],
]);
const RETRIED_STATUSES = [429, 502, 503, 504];
const RETRY_WAITS_MS = [250, 1000];
const DEFAULT_TIMEOUT_MS = 10_000;

/** The official exporters read `process.env` and ignore proxies, so only their encoders are used. */
export function createTransport({ url, env, fetch, warn }: Destination): SpanExporter {
  const setting = (name: string): string | undefined =>
    env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || env[`OTEL_EXPORTER_OTLP_${name}`];
  const protocol = setting("PROTOCOL") || "http/protobuf";
  const encoding = ENCODINGS.get(protocol);
  if (!encoding) throw new Error(`the OTLP protocol ${protocol} is not supported. Use http/protobuf or http/json.`);
  if (!/^https?:\/\//i.test(url)) throw new Error("the OTLP endpoint must start with http:// or https://.");
  const { origin } = new URL(url);
  const headers = new Headers(parseKeyPairsIntoRecord(env.OTEL_EXPORTER_OTLP_HEADERS));
  const ownHeaders = parseKeyPairsIntoRecord(env.OTEL_EXPORTER_OTLP_TRACES_HEADERS);
  for (const [name, value] of Object.entries(ownHeaders)) headers.set(name, value);
  headers.set("content-type", encoding.mediaType);

  const send = async (spans: ReadableSpan[]): Promise<void> => {
    const body = encoding.serializer.serializeRequest(spans) as Uint8Array<ArrayBuffer>;
    const signal = AbortSignal.timeout(Number(setting("TIMEOUT")) || DEFAULT_TIMEOUT_MS);
    for (const waitMs of [...RETRY_WAITS_MS, undefined]) {
      const response = await fetch(url, { method: "POST", headers, body, signal });
      await response.arrayBuffer();
      if (response.ok) return;
      if (waitMs === undefined || !RETRIED_STATUSES.includes(response.status))
        throw new Error(`HTTP ${response.status}`);
      await sleep(retryAfterOf(response.headers) || waitMs, undefined, { signal });
    }
  };

  const sending = new Set<Promise<void>>();
  return {
    export(spans, done) {
      const sent = send(spans)
        .catch((error) => warn(`${origin}: ${messageOf(error)}`))
        .then(() => {
          sending.delete(sent);
          // A failure has been reported above. Passing it on would reach OpenTelemetry's global error handler.
          done({ code: ExportResultCode.SUCCESS });
        });
      sending.add(sent);
    },
    async shutdown() {
      await Promise.all(sending);
    },
  };
}
