import { Gate } from "../effects/gate.js";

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

/** A gate that admits a fixed number of holders at a time. */
export class Seats {
  private readonly gate = new Gate(() => this.free > 0 && this.free-- > 0);

  constructor(private free: number) {}

  /** Returns nothing when there is room at once, so that the common case costs no promise. */
  enter(signal: AbortSignal): Promise<void> | undefined {
    return this.gate.enter(signal);
  }

  leave(): void {
    this.free++;
    this.gate.admit();
  }
}
