import { setMaxListeners } from "node:events";

import { isAlidadeError } from "../errors.js";

/** Work that runs at once and ends together. The first failure cancels the rest. */
export class Siblings {
  readonly #controller = new AbortController();
  readonly #running: Promise<boolean>[] = [];
  #failure: { error: unknown } | undefined;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Starts `work` once all of `after` have succeeded, unless cancelled by then. Resolves to whether it succeeded. */
  start(work: () => Promise<void>, after: readonly Promise<boolean>[] = []): Promise<boolean> {
    const running = Promise.all(after)
      .then(async (outcomes) => {
        if (this.signal.aborted || outcomes.includes(false)) return false;
        await work();
        return true;
      })
      .catch((error: unknown) => {
        this.#fail(error);
        return false;
      });
    this.#running.push(running);
    return running;
  }

  /** Waits for all of them, cancelled ones too, then throws the first failure. */
  async finish(): Promise<void> {
    await Promise.all(this.#running);
    if (this.#failure) throw this.#failure.error;
  }

  #fail(error: unknown): void {
    if (this.signal.aborted) return;
    // A sibling that was cancelled while recording has no reply to replay. The failure that cancelled it must still win.
    if (isAlidadeError(error) && error.code === "replay-miss") {
      this.#failure ??= { error };
      return;
    }
    this.#failure = { error };
    this.#controller.abort();
  }
}
