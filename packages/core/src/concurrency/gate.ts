import { onAbort } from "./signals.js";

/** A queue of callers who each go on when `tryEnter` lets one in. Lower ranks go first. */
export class Gate {
  readonly #waiting: { rank: number; enter: () => void }[] = [];

  constructor(private readonly tryEnter: () => boolean) {}

  /** Returns nothing when the caller is in at once. */
  enter(signal: AbortSignal, rank = 0): Promise<void> | undefined {
    signal.throwIfAborted();
    if (this.#waiting.length === 0 && this.tryEnter()) return undefined;
    return new Promise((resolve, reject) => {
      const waiter = {
        rank,
        enter: (): void => {
          release();
          resolve();
        },
      };
      this.#waiting.splice(this.#waiting.findLastIndex((other) => other.rank <= rank) + 1, 0, waiter);
      const release = onAbort(signal, () => {
        this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
        reject(signal.reason as Error);
      });
    });
  }

  /** Call it whenever `tryEnter` may have changed its mind. */
  admit(): void {
    while (this.#waiting.length > 0 && this.tryEnter()) this.#waiting.shift()?.enter();
  }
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
