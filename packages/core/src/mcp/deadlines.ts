import { LONGEST_TIMER_MS } from "../concurrency/timers.js";
import { AlidadeError } from "../errors.js";
import type { Call } from "./connection.js";

/** Progress extends a call to this many times its timeout, and no further. */
const CAP = 10;

class PendingCall implements Call {
  readonly sentAt = performance.now();
  heardAt = this.sentAt;
  onCancel?: (reason: Error) => void;
  // Node makes the signal, which is the costly part, only when it is first read.
  readonly controller = new AbortController();

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  readonly extend = (): void => {
    this.heardAt = performance.now();
  };
}

/**
 * Times the calls on one connection. Many servers work on one call at a time, so each answer restarts the timeout of
 * the calls sent after it: time spent queued behind other trials is not held against a call.
 */
export class Deadlines {
  private readonly pending = new Set<PendingCall>();

  constructor(
    private readonly server: string,
    private readonly seconds: number,
  ) {}

  run<T>(tool: string, signal: AbortSignal, send: (call: Call) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const call = new PendingCall();
      const timeoutMs = this.seconds * 1000;
      const finish = (): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", onAbort);
        this.pending.delete(call);
      };
      const fail = (error: Error): void => {
        finish();
        reject(error);
      };
      const cancel = (reason: Error): void => {
        fail(reason);
        call.onCancel?.(reason);
        call.controller.abort(reason);
      };
      const onAbort = (): void => cancel(signal.reason as Error);
      const onTimer = (): void => {
        const capAt = call.sentAt + CAP * timeoutMs;
        const left = Math.min(call.heardAt + timeoutMs, capAt) - performance.now();
        if (left > 0) timer = setTimeout(onTimer, Math.min(left, LONGEST_TIMER_MS));
        else cancel(this.timedOut(tool, call.heardAt + timeoutMs > capAt));
      };

      let timer = setTimeout(onTimer, Math.min(timeoutMs, LONGEST_TIMER_MS));
      signal.addEventListener("abort", onAbort);
      this.pending.add(call);
      send(call).then((result) => {
        this.extendCallsAfter(call);
        finish();
        resolve(result);
      }, fail);
    });
  }

  private extendCallsAfter(answered: PendingCall): void {
    const now = performance.now();
    let isLater = false;
    for (const call of this.pending) {
      if (isLater) call.heardAt = now;
      isLater ||= call === answered;
    }
  }

  private timedOut(tool: string, reachedCap: boolean): AlidadeError {
    const what = reachedCap ? `was still working after ${CAP * this.seconds} s` : `gave no answer in ${this.seconds} s`;
    return new AlidadeError(
      "tool-timeout",
      `Tool "${tool}" of server "${this.server}" ${what}, so the call was cancelled. The server's \`timeout\` sets this limit.`,
    );
  }
}
