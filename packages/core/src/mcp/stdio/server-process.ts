import { isRecord, stringifyJson } from "@alidade/dsl";

import type { StdioLaunch } from "../launch.js";
import { atMost } from "../../concurrency/timers.js";
import { GuardedProcess } from "../../process/guarded-process.js";
import { LineReader } from "./line-reader.js";

const MAX_MESSAGE_MB = 128;
/** How long a process that has closed its output may take to exit, and so give the better explanation. */
const EXIT_MS = 5000;

export interface ProcessOptions {
  /** How to get the command, should it be missing. */
  hint: string | undefined;
  onStrayLine(line: string): void;
}

/** A process that speaks JSON-RPC, a message a line. */
export class ServerProcess extends GuardedProcess {
  onMessage: ((message: Record<string, unknown>) => void) | undefined;

  constructor(
    launch: StdioLaunch,
    private readonly options: ProcessOptions,
  ) {
    super(launch, options.hint);
    const { child } = this;
    const lines = new LineReader((line) => this.receive(line));
    child.stdout?.on("data", (chunk: Buffer) => {
      if (this.ending === undefined) lines.push(chunk);
      if (lines.size > MAX_MESSAGE_MB * 2 ** 20) this.end(`it sent a message of more than ${MAX_MESSAGE_MB} MB`);
    });
    child.stdout?.once("end", () => {
      void atMost(EXIT_MS, this.exited).then(() => {
        if (child.exitCode === null && child.signalCode === null) this.end("it closed its standard output");
      });
    });
  }

  write(message: object): void {
    const { stdin } = this.child;
    // Messages of one turn of the event loop share a system call.
    if (stdin?.writableCorked === 0) {
      stdin.cork();
      setImmediate(() => stdin.uncork());
    }
    stdin?.write(`${stringifyJson(message)}\n`);
  }

  private receive(line: string): void {
    let message = parseMessage(line);
    if (!message && line.trim() !== "") {
      // Output without a line end, such as a progress bar, runs into the next message.
      const start = line.search(/\{\s*"(jsonrpc|id|result|error|method)"\s*:/);
      message = start > 0 ? parseMessage(line.slice(start)) : undefined;
      this.options.onStrayLine(message ? line.slice(0, start) : line);
    }
    if (!message) return;
    this.heedsInput = true;
    this.onMessage?.(message);
  }
}

function parseMessage(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) && value.jsonrpc === "2.0" ? value : undefined;
  } catch {
    return undefined;
  }
}
