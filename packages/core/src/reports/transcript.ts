import { triesOf } from "../journal/conversation.js";
import type { EventOf, JournalEvent } from "../journal/events.js";
import type { TrialResult } from "../journal/results.js";
import { type Part, textOf, type ToolCall, type Usage } from "../model/messages.js";
import { formatDuration } from "./format.js";
import { type TimelineRow, timelineOf, toolName } from "./timeline.js";

export interface TranscriptEntry {
  kind: "system" | "user" | "assistant" | "tool" | "lookup" | "notice";
  /** The model, `server.tool`, the look-up or the notice's code. Empty for what was sent to a model. */
  name: string;
  /** The message, the result, or what went wrong. */
  text: string;
  isError: boolean;
  /** The span that it happened in. */
  path: string;
  at: number;
  ms?: number;
  /** What a tool or look-up was asked, as JSON. */
  request?: string;
  images?: Extract<Part, { type: "image" }>[];
  reasoning?: string;
  toolCalls?: ToolCall[];
  usage?: Usage;
  cost?: number | null;
}

/** The last try of a trial. */
export interface Transcript {
  question: string;
  /** How many tries the trial has had. */
  tries: number;
  entries: TranscriptEntry[];
  timeline: TimelineRow[];
  /** Undefined until the try has ended. */
  result: TrialResult | undefined;
}

/** Only formats that can hold no script. */
export function isShownImage({ mediaType }: { mediaType: string }): boolean {
  return /^image\/(?:png|jpeg|gif|webp)$/.test(mediaType);
}

type Body = Omit<TranscriptEntry, "path" | "at">;

function notice(name: string, text: string, isError = false): Body {
  return { kind: "notice", name, text, isError };
}

/** `shown` holds what each span has said. An agent that sends its history afresh would otherwise repeat all of it. */
function modelEntries(event: EventOf<"model">, shown: Set<string>): Body[] {
  const { path, request, reply, error, ms, cost } = event;
  const keyOf = (role: string, text: string): string => `${path}\n${role}\n${text}`;
  const sent = request.messages.flatMap((message): Body[] => {
    if (message.role === "tool" || message.text === "") return [];
    const key = keyOf(message.role, message.text);
    if (request.after === undefined && shown.has(key)) return [];
    shown.add(key);
    return [{ kind: message.role, name: "", text: message.text, isError: false }];
  });
  const answer = { kind: "assistant", name: event.model, ms, cost } as const;
  if (!reply) return [...sent, { ...answer, text: error?.message ?? "", isError: true }];
  const { text, reasoning, toolCalls } = reply.message;
  shown.add(keyOf("assistant", text));
  return [...sent, { ...answer, text, reasoning, toolCalls, usage: reply.usage, isError: false }];
}

function toolEntry(event: EventOf<"tool">): Body {
  const { result, error, ms } = event;
  return {
    kind: "tool",
    name: toolName(event),
    request: JSON.stringify(event.arguments),
    text: result ? textOf(result.content) : (error?.message ?? ""),
    images: result?.content.filter((part) => part.type === "image"),
    isError: error !== undefined || result?.isError === true,
    ms,
  };
}

function lookUpEntry({ name, request, value, error, ms }: EventOf<"lookup">): Body {
  const text = error?.message ?? JSON.stringify(value ?? null);
  return { kind: "lookup", name, request: JSON.stringify(request), text, isError: error !== undefined, ms };
}

/** What was said and done in one try, or in one turn of a chat. */
export function entriesOf(events: readonly JournalEvent[]): TranscriptEntry[] {
  const shown = new Set<string>();
  const finishedCalls = new Set(events.filter((event) => event.type === "tool").map(({ call }) => call));
  const bodiesOf = (event: JournalEvent): Body[] => {
    switch (event.type) {
      case "model":
        return modelEntries(event, shown);
      case "tool":
        return [toolEntry(event)];
      case "tool.intent":
        if (finishedCalls.has(event.call)) return [];
        return [notice("no-result", `${toolName(event)} was called with ${JSON.stringify(event.arguments)}.`)];
      case "tools.list":
        return event.error ? [notice(event.error.code, event.error.message, true)] : [];
      case "lookup":
        return event.name === "clock" ? [] : [lookUpEntry(event)];
      case "retry":
        return [notice("retry", `${event.error.message} (waiting ${formatDuration(event.waitMs)})`)];
      case "prepare.start":
        return [notice("prepare", event.name)];
      case "cleanup":
        return [notice("cleanup", `${event.name}: ${event.error?.message ?? event.outcome ?? "done"}`, !!event.error)];
      case "notice":
        return [notice(event.code, event.message)];
      default:
        return [];
    }
  };
  return events.flatMap((event) => bodiesOf(event).map((body) => ({ ...body, path: event.path ?? "", at: event.at })));
}

/** Folds one trial's events. It may be called again as more arrive. */
export function transcriptOf(trialEvents: Iterable<JournalEvent>): Transcript {
  const tries = triesOf(trialEvents);
  const events = tries.at(-1) ?? [];
  return {
    question: events.find((event) => event.type === "trial.start")?.question ?? "",
    tries: tries.length,
    entries: entriesOf(events),
    timeline: timelineOf(events),
    result: events.findLast((event) => event.type === "trial.end")?.result,
  };
}
