import type { Context } from "hono";
import { streamSSE } from "hono/streaming";

import type { Backend } from "../backend.js";
import type { Caller } from "../data/accounts.js";
import { Refusal } from "../refusals.js";
import { failureOf } from "./failures.js";
import type { Gate } from "./gate.js";

/** Server-sent events. A stream ends with its token, and an event's cursor is its id. */
export class EventStreams {
  readonly #open = new Map<AbortController, string>();

  constructor(
    private readonly backend: Backend,
    private readonly gate: Gate,
  ) {}

  async respond(
    context: Context,
    caller: Caller,
    start: (signal: AbortSignal) => Promise<AsyncIterable<object>>,
  ): Promise<Response> {
    const { limits } = this.backend;
    if ([...this.#open.values()].filter((name) => name === caller.name).length >= limits.streams) {
      throw new Refusal(429, "too-many-streams", `You have ${limits.streams} event streams open.`);
    }
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    const events = await start(controller.signal);
    this.#open.set(controller, caller.name);
    context.header("X-Accel-Buffering", "no");

    return streamSSE(context, async (stream) => {
      const { signal } = context.req.raw;
      controller.signal.addEventListener("abort", () => stream.abort());
      signal.addEventListener("abort", stop);
      // Nobody reads the body of a reply to HEAD.
      if (signal.aborted || context.req.method === "HEAD") stop();
      const confirm = async (): Promise<void> => {
        if ((await this.gate.identify(context))?.role === caller.role) await stream.write(": alive\n\n");
        else stop();
      };
      const heartbeat = setInterval(() => void confirm().catch(stop), limits.streamHeartbeatMs);
      try {
        for await (const event of events) {
          if (controller.signal.aborted) break;
          await stream.writeSSE({
            data: JSON.stringify(event),
            id: "cursor" in event ? String(event.cursor) : undefined,
          });
        }
      } catch (error) {
        // The client learns the cause when it reconnects, and the operator now.
        if (!controller.signal.aborted) failureOf(error, this.backend);
      } finally {
        clearInterval(heartbeat);
        this.#open.delete(controller);
      }
    });
  }
}
