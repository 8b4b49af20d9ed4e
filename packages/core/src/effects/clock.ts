import { setTimeout as delay } from "node:timers/promises";

import { LONGEST_TIMER_MS } from "../concurrency/timers.js";

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: Date.now,
  sleep: (ms, signal) => delay(ms, undefined, { signal }),
};

/** A trial's own time. It stands still while the trial waits on us: back-off, rate limits, locks. */
export class Stopwatch {
  #banked = 0;
  #runningSince = performance.now();
  #waits = 0;
  #alarm: { ms: number; ring: () => void } | undefined;
  #timer: NodeJS.Timeout | undefined;

  get ms(): number {
    return this.#banked + (this.#waits === 0 ? performance.now() - this.#runningSince : 0);
  }

  async waiting<T>(wait: Promise<T>): Promise<T> {
    this.#banked = this.ms;
    this.#waits++;
    this.#arm();
    try {
      return await wait;
    } finally {
      if (--this.#waits === 0) this.#runningSince = performance.now();
      this.#arm();
    }
  }

  /** Counts time that an earlier try took. */
  advance(ms: number): void {
    this.#banked += ms;
  }

  /** Rings once, after `ms` more of the trial's own time. Returns a function that cancels it. */
  alarm(ms: number, ring: () => void): () => void {
    this.#alarm = { ms: this.ms + ms, ring };
    this.#arm();
    return () => {
      this.#alarm = undefined;
      this.#arm();
    };
  }

  #arm(): void {
    clearTimeout(this.#timer);
    if (!this.#alarm || this.#waits > 0) return;
    this.#timer = setTimeout(this.#alarm.ring, Math.min(this.#alarm.ms - this.ms, LONGEST_TIMER_MS));
  }
}
