import type { Message } from "../model/messages.js";
import type { EventOf, JournalEvent } from "./events.js";

/** Splits one trial's events into its tries, oldest first. */
export function triesOf<Event extends JournalEvent>(events: Iterable<Event>): Event[][] {
  const tries: Event[][] = [];
  for (const event of events) {
    if (event.type === "trial.start") tries.push([]);
    tries.at(-1)?.push(event);
  }
  return tries;
}

/** Every message that a model call was sent, rebuilt from the events of its try. */
export function conversationOf(events: readonly JournalEvent[], call: EventOf<"model">): Message[] {
  const calls = new Map(events.filter((event) => event.type === "model").map((event) => [event.call, event]));
  const pieces = [call.request.messages];
  for (let earlier = calls.get(call.request.after ?? -1); earlier; earlier = calls.get(earlier.request.after ?? -1)) {
    calls.delete(earlier.call);
    pieces.push(earlier.reply ? [earlier.reply.message] : [], earlier.request.messages);
  }
  return pieces.reverse().flat();
}

/** The hash of the tool list that an event refers to. */
export function toolsetOf(event: JournalEvent): string | undefined {
  return event.type === "model" ? event.request.tools : event.type === "tools.list" ? event.toolset : undefined;
}
