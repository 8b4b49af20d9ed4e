import type { CallRecord, ValueRecord } from "@alidade/dsl";

import type { EventOf } from "../../journal/events.js";
import { phaseOf } from "../../journal/tally.js";
import { textOf } from "../../model/messages.js";
import type { Trigger } from "../../plugin/checks-and-actions.js";

type CallEvent = EventOf<"tool" | "tool.intent">;

/** The agent's calls that reached a server, or may have, in the order in which it made them. */
export function triggersOf(events: readonly CallEvent[]): Trigger[] {
  const calls = new Map<number, Trigger>();
  for (const event of events) {
    if (phaseOf(event.path) !== "agent") continue;
    const { call, server, tool, at } = event;
    if (event.type === "tool.intent") {
      calls.set(call, { server, tool, arguments: event.arguments, startedAt: new Date(at) });
    } else if (event.local || event.result?.refused === "denied") {
      calls.delete(call);
    } else {
      const startedAt = calls.get(call)?.startedAt ?? new Date(at - event.ms);
      calls.set(call, { server, tool, arguments: event.arguments, startedAt, result: event.result });
    }
  }
  return [...calls].sort(([a], [b]) => a - b).map(([, trigger]) => trigger);
}

/** What a check's `calls` source gives. */
export function callRecordsOf(events: readonly CallEvent[]): CallRecord[] {
  return triggersOf(events).map(({ server, tool, arguments: args, result }) => ({
    server,
    tool,
    arguments: args as ValueRecord,
    isError: result?.isError ?? true,
    result: textOf(result?.content ?? []),
  }));
}
