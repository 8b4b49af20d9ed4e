import { AlidadeError, type Trigger } from "@alidade/core";

import type { ServiceReply } from "./http.js";

/** How long after a call is sent its effect may appear. Whatever is younger may be someone else's. */
const CALL_WINDOW_MS = 60_000;

/** The service's clock less ours, as a reply that has just arrived shows it. It errs low, by a second or so. */
export function clockOffset({ headers }: ServiceReply): number {
  return Date.parse(headers.get("date") ?? "") - Date.now() || 0;
}

export interface Creation {
  /** What was created, for messages. */
  name: string;
  /** By the service's clock, rounded down to a multiple of `resolutionMs`. */
  createdAt: string;
  resolutionMs: number;
  clockOffsetMs: number;
}

/** Whether a thing came into being before the call, while it ran, or after it. */
function timingOf(creation: Creation, { startedAt }: Trigger): "before" | "during" | "after" {
  const sentAt = startedAt.getTime() + creation.clockOffsetMs;
  const createdAt = Date.parse(creation.createdAt);
  if (createdAt + creation.resolutionMs <= sentAt) return "before";
  return createdAt <= sentAt + CALL_WINDOW_MS ? "during" : "after";
}

/** Calls `remove` only if the call created the thing, and says what was done. */
export async function removeIfCreatedBy(
  trigger: Trigger,
  creation: Creation,
  remove: () => Promise<unknown>,
): Promise<string> {
  const { name, createdAt } = creation;
  const timing = timingOf(creation, trigger);
  if (timing === "before") return `Left ${name}: it was created at ${createdAt}, before the call.`;
  if (timing === "after") {
    const message = `${name} was created at ${createdAt}, too long after the call to be surely its work, so it was left.`;
    throw new AlidadeError("cleanup-unsure", message);
  }
  await remove();
  return `Removed ${name}.`;
}

export function requireTrigger(trigger: Trigger | undefined): Trigger {
  if (trigger) return trigger;
  const message = "It removes only what a call of the agent's created. Name that call's `tool` in the cleanup.";
  throw new AlidadeError("cleanup-unsure", message);
}
