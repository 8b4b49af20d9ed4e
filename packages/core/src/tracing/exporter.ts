import type { Variables } from "../environment.js";
import { messageOf } from "../errors.js";
import type { RunEvent } from "../journal/events.js";

export interface OtlpExporter {
  readonly onEvent: (event: RunEvent) => void;
  /** Sends what is left. Tracing never fails a run, so what went wrong comes back as warnings for the user. */
  close(): Promise<string[]>;
}

const DEFAULT_ENDPOINT = "http://localhost:4318";

function endpointOf(env: Variables): string | undefined {
  const exporters = env.OTEL_TRACES_EXPORTER
    ? env.OTEL_TRACES_EXPORTER.split(",").map((name) => name.trim())
    : undefined;
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || exporters?.includes("otlp") === false) return undefined;
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT || (exporters && DEFAULT_ENDPOINT);
  return env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || (base && `${base.replace(/\/$/, "")}/v1/traces`);
}

/** Exports each trial as a trace. Undefined, with nothing loaded, unless the `OTEL_*` variables ask for it. */
export function createOtlpExporter(env: Variables, fetch: typeof globalThis.fetch): OtlpExporter | undefined {
  const url = endpointOf(env);
  if (!url) return undefined;

  const warnings = new Set<string>();
  const warn = (error: unknown): undefined => void warnings.add(`Traces were not all exported: ${messageOf(error)}`);
  const tracing = import("./tracing.js")
    .then(({ startTracing }) => startTracing({ url, env, fetch, warn }))
    .catch(warn);
  return {
    onEvent(event) {
      // Callbacks of one promise run in order, so events keep theirs while the libraries load.
      if (event.type !== "text") tracing.then((started) => started?.record(event)).catch(warn);
    },
    async close() {
      await (await tracing)?.shutdown().catch(warn);
      return [...warnings];
    },
  };
}
