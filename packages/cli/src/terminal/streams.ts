import { ExitStatus } from "../exit-status.js";

let writeFailure: Error | undefined;

// A reader that has seen enough, as `head` has, is no failure. A full disk is.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") writeFailure ??= error;
});
// Progress that nobody can see must not end a run.
process.stderr.on("error", () => undefined);

/** Resolves once the stream has taken `text`, and tells whether it can take more. */
export function write(stream: NodeJS.WriteStream, text: string): Promise<boolean> {
  return new Promise((resolve) => stream.write(text, (error) => resolve(!error)));
}

/** Waits for everything written so far, which `process.exit` would cut off in a pipe. */
export async function flushOutput(): Promise<void> {
  if (process.stdout.writableLength > 0) await write(process.stdout, "");
  // The stream reports an error a tick after the write that met it.
  await new Promise(setImmediate);
  if (writeFailure) {
    process.stderr.write(`error: Could not write the output: ${writeFailure.message}\n`);
    process.exitCode = ExitStatus.errored;
  }
  if (process.stderr.writableLength > 0) await write(process.stderr, "");
}
