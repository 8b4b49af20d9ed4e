import { vi } from "vitest";

const PATIENCE = { timeout: 200_000, interval: 20 };

/** Waits until `assertion` no longer throws. */
export const eventually = (assertion) => vi.waitFor(assertion, PATIENCE);

/** Waits until `condition` gives something truthy. */
export const until = (condition) => vi.waitUntil(condition, PATIENCE);

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
