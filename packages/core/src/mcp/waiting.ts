/** Settles with `promise`, or rejects as soon as `signal` aborts. The work itself goes on. */
export function untilAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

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

/** Admits `capacity` holders at a time, in the order in which they came. */
export class Gate {
  private readonly queue = new Set<() => void>();

  constructor(private capacity: number) {}

  /** Returns nothing when there is room at once, so that the common case costs no promise. */
  enter(signal: AbortSignal): Promise<void> | undefined {
    signal.throwIfAborted();
    if (this.capacity > 0) {
      this.capacity--;
      return undefined;
    }
    return new Promise((resolve, reject) => {
      const admit = (): void => {
        signal.removeEventListener("abort", abort);
        resolve();
      };
      const abort = (): void => {
        this.queue.delete(admit);
        reject(signal.reason as Error);
      };
      this.queue.add(admit);
      signal.addEventListener("abort", abort, { once: true });
    });
  }

  leave(): void {
    for (const admit of this.queue) {
      this.queue.delete(admit);
      return admit();
    }
    this.capacity++;
  }
}
