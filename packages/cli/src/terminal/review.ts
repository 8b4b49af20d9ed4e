import { createInterface, type Interface } from "node:readline/promises";

import type { ReviewRequest, SessionOptions } from "@alidade/core";

import { note, screenOf } from "./output.js";
import { indent, oneLine, printable } from "./text.js";

export interface ReviewPlace {
  signal: AbortSignal;
  /** Keeps other output off the screen while `ask` runs. */
  alone: <T>(ask: () => Promise<T>) => Promise<T>;
  /** The reader that already has the keyboard, as in a chat. */
  keyboard?: Interface | undefined;
}

/** Asks the person at the terminal. With nobody there it is undefined, and the runtime rejects the call. */
export function createReviewer(place: ReviewPlace): SessionOptions["review"] {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  return (request) => place.alone(() => askPermission(request, place));
}

async function askPermission(request: ReviewRequest, { signal, keyboard }: ReviewPlace): Promise<boolean> {
  if (process.stdin.readableEnded) return false;
  const { paint } = screenOf(process.stderr);
  note(`${paint.yellow("?")} The agent wants to call ${paint.bold(oneLine(`${request.server}.${request.tool}`))} with`);
  // Whole, however long: what is approved must be what was shown.
  note(indent(printable(JSON.stringify(request.arguments, null, 2)), 2));

  // Outside raw mode, Ctrl-C stays a signal.
  const reader = keyboard ?? createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const allowed = await new Promise<boolean>((resolve) => {
    const refuse = (): void => resolve(false);
    reader.once("close", refuse);
    void reader
      .question("  Allow it? [y/N] ", { signal })
      .then((reply) => resolve(/^y(es)?$/i.test(reply.trim())), refuse)
      .finally(() => reader.off("close", refuse));
  });
  if (!keyboard) reader.close();
  return allowed;
}
