import { setTimeout as sleep } from "node:timers/promises";

import { type ActionContext, withRetries, z } from "@alidade/core";

import type { Network } from "./http.js";

export const RETRY_DEFAULTS = { max_retries: 3, timeout: 30 };

/** The `cleanup_args` of every cleanup that talks to a service. */
export const retryArgs = {
  max_retries: z.int().positive().default(RETRY_DEFAULTS.max_retries).describe("How many attempts to make in all."),
  timeout: z.number().positive().max(600).default(RETRY_DEFAULTS.timeout).describe("Seconds for one request."),
};

/** Tries `work`, which must be safe to repeat, again after an outage. Actions do not pass the effect boundary. */
export function withAttempts<T>(
  { env, fetch, signal }: ActionContext,
  limits: typeof RETRY_DEFAULTS,
  work: (network: Network) => Promise<T>,
): Promise<T> {
  const pause = ({ waitMs }: { waitMs: number }): Promise<void> => sleep(waitMs, undefined, { signal });
  return withRetries({ retries: limits.max_retries - 1, pause }, () =>
    work({ env, fetch, signal, timeLimitMs: limits.timeout * 1000 }),
  );
}
