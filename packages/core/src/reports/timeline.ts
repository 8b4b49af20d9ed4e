import type { JournalEvent } from "../journal/events.js";

export interface TimelineRow {
  /** A span's kind, or `model`, `tool`, `tools.list` or `lookup`. */
  kind: string;
  name: string;
  path: string;
  /** How many spans enclose it. */
  depth: number;
  /** Milliseconds since the try began. */
  start: number;
  ms: number;
  isError: boolean;
}

type Branch = { row: Omit<TimelineRow, "depth">; children: Branch[] };

export function toolName({ server, tool }: { server: string; tool: string }): string {
  return server ? `${server}.${tool}` : tool;
}

function effectName(event: Extract<JournalEvent, { key: string }>): string {
  if (event.type === "model") return event.model;
  if (event.type === "tool") return toolName(event);
  return event.type === "lookup" ? event.name : event.server;
}

function flatten(branches: Branch[], depth: number): TimelineRow[] {
  return branches
    .sort((a, b) => a.row.start - b.row.start)
    .flatMap(({ row, children }) => [{ ...row, depth }, ...flatten(children, depth + 1)]);
}

/** The spans and effects of one try, each after the span that encloses it. A span that never ended lasts to the end. */
export function timelineOf(events: readonly JournalEvent[]): TimelineRow[] {
  const origin = events[0]?.at ?? 0;
  const end = events.at(-1)?.at ?? 0;
  const roots: Branch[] = [];
  const spans = new Map<string, Branch>();
  const add = (parent: string, row: Branch["row"]): Branch => {
    const branch = { row, children: [] };
    (spans.get(parent)?.children ?? roots).push(branch);
    return branch;
  };
  for (const event of events) {
    if (event.type === "span.start") {
      const { kind, name, path, at } = event;
      const row = { kind, name, path, start: at - origin, ms: end - at, isError: false };
      spans.set(path, add(path.replace(/\/?[^/]*$/, ""), row));
    } else if (event.type === "span.end") {
      Object.assign(spans.get(event.path)?.row ?? {}, { ms: event.ms, isError: event.error !== undefined });
    } else if ("key" in event) {
      // A replayed effect took its time in another run.
      const ms = event.replayed ? 0 : event.ms;
      const isError = event.error !== undefined || (event.type === "tool" && event.result?.isError === true);
      const start = Math.max(event.at - ms - origin, spans.get(event.path)?.row.start ?? 0);
      add(event.path, { kind: event.type, name: effectName(event), path: event.path, start, ms, isError });
    }
  }
  return flatten(roots, 0);
}
