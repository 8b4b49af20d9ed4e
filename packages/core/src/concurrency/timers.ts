/** Node runs a timer that is set for longer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Resolves when `promise` settles either way, or after `ms`. */
export function atMost(ms: number, promise: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const done = (): void => {
      clearTimeout(timer);
      resolve();
    };
    promise.then(done, done);
  });
}
