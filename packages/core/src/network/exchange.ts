import type { Dispatcher } from "undici";

export interface ResponseHead {
  status: number;
  statusText: string;
  headers: Record<string, string | string[] | undefined>;
}

/** Reading from the socket pauses while this much waits for a reader. */
const HIGH_WATER_BYTES = 1 << 20;

/** Receives one response from undici and holds its body until it is read. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly head: Promise<ResponseHead>;
  #resolveHead!: (head: ResponseHead) => void;
  #rejectHead!: (reason: unknown) => void;
  #controller: Dispatcher.DispatchController | undefined;
  #chunks: Buffer[] = [];
  #heldBytes = 0;
  #ended = false;
  #failure: { reason: unknown } | undefined;
  #wakeReader: (() => void) | undefined;

  constructor(private readonly signal: AbortSignal | undefined) {
    this.head = new Promise((resolve, reject) => {
      this.#resolveHead = resolve;
      this.#rejectHead = reject;
    });
    signal?.addEventListener("abort", this.#onAbort);
  }

  /** What has arrived since the last call, once there is something; `undefined` at the end. */
  async read(): Promise<Buffer | undefined> {
    while (this.#chunks.length === 0) {
      if (this.#failure) throw this.#failure.reason;
      if (this.#ended) return undefined;
      await new Promise<void>((resolve) => (this.#wakeReader = resolve));
    }
    const bytes = Buffer.concat(this.#chunks);
    this.#chunks = [];
    this.#heldBytes = 0;
    if (!this.#ended) this.#controller?.resume();
    return bytes;
  }

  cancel(reason: unknown = new Error("The response was cancelled.")): void {
    if (this.#ended) return;
    this.#chunks = [];
    this.#fail(reason);
    this.#controller?.abort(new Error("The request was aborted."));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#failure) controller.abort(new Error("The request was aborted."));
  }

  onResponseStart(_: unknown, status: number, headers: ResponseHead["headers"], statusText = ""): void {
    if (status >= 200) this.#resolveHead({ status, statusText, headers });
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#heldBytes += chunk.length;
    if (this.#heldBytes > HIGH_WATER_BYTES) controller.pause();
    this.#wakeReader?.();
  }

  onResponseEnd(): void {
    this.#ended = true;
    this.signal?.removeEventListener("abort", this.#onAbort);
    this.#wakeReader?.();
  }

  onResponseError(_: unknown, cause: Error): void {
    if (!this.#ended) this.#fail(new TypeError("fetch failed", { cause }));
  }

  readonly #onAbort = (): void => this.cancel(this.signal?.reason);

  #fail(reason: unknown): void {
    this.#failure = { reason };
    this.#rejectHead(reason);
    this.onResponseEnd();
  }
}
