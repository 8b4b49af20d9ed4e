import { ExitStatus } from "./exit-status.js";
import { note } from "./terminal/output.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** `npm start` passes on the Ctrl-C that the terminal has already sent, so one key press arrives twice. */
const ECHO_MS = 200;

/**
 * Runs `body` with a signal that the first Ctrl-C aborts, after which the exit status is 130.
 * A second one ends the process at once.
 */
export async function interruptible<T>(
  body: (signal: AbortSignal) => Promise<T>,
  announce: (text: string) => void = note,
): Promise<T> {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const interrupt = (): void => {
    if (firstAt !== undefined && performance.now() - firstAt > ECHO_MS) process.exit(ExitStatus.interrupted);
    if (firstAt !== undefined) return;
    firstAt = performance.now();
    announce("Stopping after the cleanups. Press Ctrl-C again to quit at once.");
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await body(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
    if (controller.signal.aborted) process.exitCode = ExitStatus.interrupted;
  }
}
