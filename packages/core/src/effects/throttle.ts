import { isAlidadeError } from "../errors.js";
import type { Throttle, Waiter } from "./coordination.js";
import { Gate } from "../concurrency/gate.js";
import { LONGEST_WAIT_MS } from "./retry.js";

/** Few enough that a bad key is found cheaply. */
export const FIRST_WIDTH = 4;
const WIDE_STEP = 48;
/** A reply within this multiple of the quickest did not wait in a queue, so the provider has room to spare. */
const UNQUEUED = 1.25;
/** A refusal comes quickly. Silence this long means that the model is at work. */
const PATIENCE_MS = 2000;
const OVERLOAD_CODES = new Set(["rate-limited", "timeout"]);

/** Widens quickly until the provider pushes back, then halves, and from there widens by one call a round. */
export class AdaptiveThrottle implements Throttle {
  #width: number;
  #inFlight = 0;
  #hasBackedOff = false;
  #quickestMs = Infinity;
  /** Counts back-offs, so that calls which were sent together back off once. */
  #epoch = 0;
  #pausedUntil = 0;
  #resumeTimer: NodeJS.Timeout | undefined;
  #patienceTimer: NodeJS.Timeout | undefined;
  #callers = 0;
  readonly #gate = new Gate(() => this.#hasRoom() && ++this.#inFlight > 0);

  constructor(
    private readonly ceiling: number,
    private readonly onWiden: () => void,
  ) {
    this.#width = Math.min(FIRST_WIDTH, ceiling);
  }

  get width(): number {
    return Math.floor(this.#width);
  }

  async run<T>(waiter: Waiter, call: () => Promise<T>): Promise<T> {
    this.#callers++;
    this.#patienceTimer ??= setTimeout(() => this.#hasBackedOff || this.#widenTo(4 * FIRST_WIDTH), PATIENCE_MS).unref();
    try {
      const turn = this.#gate.enter(waiter.signal, waiter.rank);
      if (turn) await waiter.waiting(turn);
      return await this.#observe(call);
    } finally {
      if (--this.#callers > 0) this.#gate.admit();
      else this.#forgetTimer();
    }
  }

  async #observe<T>(call: () => Promise<T>): Promise<T> {
    const epoch = this.#epoch;
    const sentAt = performance.now();
    try {
      const result = await call();
      const ms = performance.now() - sentAt;
      this.#quickestMs = Math.min(this.#quickestMs, ms);
      const step = ms <= UNQUEUED * this.#quickestMs ? WIDE_STEP : 3;
      this.#widenTo(this.#width + (this.#hasBackedOff ? 1 / this.#width : step));
      return result;
    } catch (error) {
      if (isAlidadeError(error) && OVERLOAD_CODES.has(error.code)) this.#backOff(epoch, error.retryAfterMs ?? 0);
      throw error;
    } finally {
      this.#inFlight--;
    }
  }

  #backOff(epoch: number, waitMs: number): void {
    if (waitMs <= LONGEST_WAIT_MS) this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + waitMs);
    if (epoch !== this.#epoch) return;
    this.#epoch++;
    this.#hasBackedOff = true;
    this.#width = Math.max(1, Math.min(this.#width, this.#callers) / 2);
  }

  #widenTo(width: number): void {
    const before = this.width;
    this.#width = Math.max(this.#width, Math.min(width, this.ceiling));
    if (this.width === before) return;
    this.#gate.admit();
    this.onWiden();
  }

  #hasRoom(): boolean {
    const pause = this.#pausedUntil - performance.now();
    if (pause <= 0) return this.#inFlight < this.width;
    this.#resumeTimer ??= setTimeout(() => {
      this.#forgetTimer();
      this.#gate.admit();
    }, pause);
    return false;
  }

  #forgetTimer(): void {
    clearTimeout(this.#resumeTimer);
    this.#resumeTimer = undefined;
  }
}
