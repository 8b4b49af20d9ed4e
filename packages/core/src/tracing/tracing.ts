import { parseKeyPairsIntoRecord } from "@opentelemetry/core";
import { resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  type Sampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";

import type { Variables } from "../environment.js";
import type { CollectedEvent } from "../store/collectors.js";
import { SpanWriter } from "./span-writer.js";
import { createTransport, type Destination } from "./transport.js";

/** A replay ends spans far faster than a service does, and would overflow the usual 2,048. */
const DEFAULT_QUEUE_SIZE = 65_536;

function samplerOf({ OTEL_TRACES_SAMPLER: name = "", OTEL_TRACES_SAMPLER_ARG: argument }: Variables): Sampler {
  const ratio = name.endsWith("always_off") ? 0 : name.endsWith("traceidratio") ? Number(argument || 1) : 1;
  return new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(Number.isNaN(ratio) ? 1 : ratio) });
}

/** A tracer provider of its own: nothing is registered globally. */
export function startTracing(destination: Destination): {
  record(event: CollectedEvent): void;
  shutdown(): Promise<void>;
} {
  const { env } = destination;
  const attributes = parseKeyPairsIntoRecord(env.OTEL_RESOURCE_ATTRIBUTES);
  const provider = new TracerProvider({
    resource: resourceFromAttributes({
      ...attributes,
      "service.name": env.OTEL_SERVICE_NAME || attributes["service.name"] || "alidade",
    }),
    sampler: samplerOf(env),
    spanProcessors: [
      new BatchSpanProcessor({
        exporter: createTransport(destination),
        maxQueueSize: Number(env.OTEL_BSP_MAX_QUEUE_SIZE) || DEFAULT_QUEUE_SIZE,
        scheduledDelayMillis: Number(env.OTEL_BSP_SCHEDULE_DELAY) || undefined,
      }),
    ],
  });
  const writer = new SpanWriter(provider.getTracer("alidade"));
  return {
    record: (event) => writer.record(event),
    shutdown() {
      writer.endAll();
      return provider.shutdown();
    },
  };
}
