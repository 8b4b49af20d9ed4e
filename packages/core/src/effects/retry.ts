import { AlidadeError, isAlidadeError } from "../errors.js";

/** A provider that asks for a longer wait has in effect spent its quota. */
export const LONGEST_WAIT_MS = 300_000;
const FIRST_BACK_OFF_MS = 500;
const LONGEST_BACK_OFF_MS = 30_000;
const MOST_FREE_RETRIES = 50;

export interface RetryPolicy {
  retries: number;
  /** Tells of the retry, and waits. */
  pause(retry: { attempt: number; waitMs: number; error: AlidadeError }): Promise<void>;
  /** A failure that our own load caused does not use up a retry. */
  isOurFault?(error: AlidadeError): boolean;
}

/** The one retry layer: SDKs have theirs turned off. */
export async function withRetries<T>(policy: RetryPolicy, call: () => Promise<T>): Promise<T> {
  for (let attempt = 1, used = 0; ; attempt++) {
    try {
      return await call();
    } catch (error) {
      if (!isAlidadeError(error) || !error.retryable || error.fatal) throw error;
      if ((error.retryAfterMs ?? 0) > LONGEST_WAIT_MS) throw waitTooLong(error);
      if (used >= policy.retries) throw error;
      const backOff = Math.min(FIRST_BACK_OFF_MS * 2 ** used, LONGEST_BACK_OFF_MS) * (0.5 + Math.random() / 2);
      if (attempt > MOST_FREE_RETRIES || !policy.isOurFault?.(error)) used++;
      await policy.pause({ attempt, waitMs: Math.ceil(error.retryAfterMs ?? backOff), error });
    }
  }
}

function waitTooLong(error: AlidadeError): AlidadeError {
  const minutes = Math.ceil((error.retryAfterMs ?? 0) / 60_000);
  return new AlidadeError(
    "quota-spent",
    `${error.message} It asks for a wait of ${minutes} minutes; resume after that.`,
    {
      cause: error,
      fatal: true,
    },
  );
}
