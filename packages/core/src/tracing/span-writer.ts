import { ROOT_CONTEXT, type Span, SpanStatusCode, trace, type Tracer } from "@opentelemetry/api";

import type { CollectedEvent } from "../store/collectors.js";
import { effectShape, resultAttributes, type SpanShape, spanShape, trialShape } from "./conventions.js";

/** The open spans of one try, by path. The trial's own is under `TRIAL`, which no path can be. */
type OpenSpans = Map<string, Span>;
const TRIAL = "/";

/** Only the error's code is sent: its message may quote a prompt or a result. */
function end(span: Span | undefined, at: number, errorCode: string | undefined): void {
  if (errorCode) span?.setAttribute("error.type", errorCode).setStatus({ code: SpanStatusCode.ERROR });
  span?.end(new Date(at));
}

/** Turns journal events into spans: one trace for each try of a trial. */
export class SpanWriter {
  readonly #trials = new Map<string, OpenSpans>();

  constructor(private readonly tracer: Tracer) {}

  record(event: CollectedEvent): void {
    if (event.trial === undefined) return;
    const key = `${event.runId} ${event.trial}`;
    if (event.type === "trial.start") this.#endTrial(key, event.at);
    const spans = this.#trials.get(key) ?? new Map<string, Span>();
    const spanAt = (path: string): Span | undefined => spans.get(path) ?? spans.get(TRIAL);

    if (event.type === "trial.start") {
      spans.set(TRIAL, this.#start(trialShape(event, event.runId), event.at));
    } else if (event.type === "span.start") {
      spans.set(event.path, this.#start(spanShape(event), event.at, spanAt(event.path.replace(/\/?[^/]*$/, ""))));
    } else if (event.type === "span.end") {
      end(spans.get(event.path), event.at, event.error?.code);
      spans.delete(event.path);
    } else if (event.type === "trial.end") {
      const { result } = event;
      const errorCode = result.status === "errored" ? (result.error?.code ?? "errored") : undefined;
      end(spans.get(TRIAL)?.setAttributes(resultAttributes(result)), event.at, errorCode);
      spans.delete(TRIAL);
    } else if (event.type === "retry") {
      spanAt(event.path)?.addEvent("retry", { "error.type": event.error.code }, new Date(event.at));
    } else if ("key" in event) {
      const span = this.#start(effectShape(event), event.at - (event.replayed ? 0 : event.ms), spanAt(event.path));
      if (event.replayed) span.setAttribute("alidade.replayed", true);
      const isToolError = event.type === "tool" && event.result?.isError;
      end(span, event.at, event.error?.code ?? (isToolError ? "tool_error" : undefined));
    }

    if (spans.size > 0) this.#trials.set(key, spans);
    else this.#trials.delete(key);
  }

  endAll(): void {
    for (const key of this.#trials.keys()) this.#endTrial(key, Date.now());
  }

  #endTrial(key: string, at: number): void {
    for (const span of this.#trials.get(key)?.values() ?? []) end(span, at, "interrupted");
    this.#trials.delete(key);
  }

  #start({ name, ...options }: SpanShape, at: number, parent?: Span): Span {
    const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    return this.tracer.startSpan(name, { ...options, startTime: new Date(at) }, context);
  }
}
