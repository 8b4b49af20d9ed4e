import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";

import { isRecord, stringifyJson } from "@alidade/dsl";
import spawn from "cross-spawn";

import type { StdioLaunch } from "../launch.js";
import { atMost } from "../waiting.js";
import { LineReader } from "./line-reader.js";
import { endGroup, guardGroup, HAS_GROUPS } from "./process-group.js";

const MAX_MESSAGE_MB = 128;
const TAIL_BYTES = 4096;
const INPUT_GRACE_MS = 1000;
const DRAIN_MS = 500;
/** How long a process that has closed its output may take to exit, and so give the better explanation. */
const EXIT_MS = 5000;

const NODE_HINT = "It comes with Node.js: https://nodejs.org";
const UV_HINT = "It comes with uv: https://docs.astral.sh/uv";
const PYTHON_HINT = "Install Python: https://www.python.org/downloads";
const HINTS = new Map([
  ["node", NODE_HINT],
  ["npx", NODE_HINT],
  ["uv", UV_HINT],
  ["uvx", UV_HINT],
  ["python", PYTHON_HINT],
  ["python3", PYTHON_HINT],
  ["docker", "Install Docker: https://docs.docker.com/get-docker"],
]);

export interface ProcessOptions {
  /** How to get the command, should it be missing. */
  hint: string | undefined;
  onStrayLine(line: string): void;
}

/** A server's process group and its three pipes. */
export class ServerProcess {
  onMessage: ((message: Record<string, unknown>) => void) | undefined;
  onEnd: (() => void) | undefined;
  /** Why it ended, as a clause. */
  ending: string | undefined;
  isMissing = false;

  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private readonly drained: Promise<unknown>;
  private stopping: Promise<void> | undefined;
  private tail: Buffer = Buffer.alloc(0);
  private isTailCut = false;
  private hasSpoken = false;

  constructor(
    private readonly launch: StdioLaunch,
    private readonly options: ProcessOptions,
  ) {
    const { command, args, cwd, env } = launch;
    const child = spawn(command, args, { cwd, env, detached: HAS_GROUPS, windowsHide: true });
    this.child = child as ChildProcessWithoutNullStreams;
    if (child.pid !== undefined) guardGroup(child.pid);
    this.drained = new Promise((resolve) => child.once("close", resolve));
    this.exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
    child.on("error", (error) => this.end(this.explainSpawnError(error)));
    child.once("exit", (code, signal) => {
      const ending = `\`${this.commandLine()}\` ${signal ? `was killed by ${signal}` : `exited with code ${code}`}`;
      // Its last words may still be in the pipes, which a child of its own may hold open for ever.
      void atMost(DRAIN_MS, this.drained).then(() => this.end(ending));
    });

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
    child.stderr?.on("data", (chunk: Buffer) => {
      this.isTailCut ||= this.tail.length + chunk.length > TAIL_BYTES;
      this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    });
    // The pipes are missing when the system has no file descriptors left. A write to a process that has died fails; its exit says why.
    child.stdin?.on("error", () => {});
  }

  write(message: object): void {
    this.child.stdin?.write(`${stringifyJson(message)}\n`);
  }

  /** The end of its standard error, to follow an error message. */
  lastWords(): string {
    const text = stripVTControlCharacters(this.tail.toString());
    // Half of a secret would escape redaction, so a cut tail starts at a whole line, or else a whole word.
    const whole = this.isTailCut ? text.replace(/^[^\n]*\n(?=\s*\S)|^\S*/, "") : text;
    return whole.trim() && `\nIts last output:\n${whole.trim().replace(/^/gm, "  ")}`;
  }

  /** Ends its input, then signals its whole group. */
  stop(): Promise<void> {
    return (this.stopping ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    const { pid, stdin, stdout, stderr } = this.child;
    if (pid === undefined) return;
    stdin.end();
    if (this.hasSpoken) await atMost(INPUT_GRACE_MS, this.exited);
    await endGroup(pid);
    await atMost(DRAIN_MS, this.drained);
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  }

  private end(ending: string): void {
    if (this.ending !== undefined) return;
    this.ending = ending;
    this.onEnd?.();
    void this.stop();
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
    this.hasSpoken = true;
    this.onMessage?.(message);
  }

  private explainSpawnError(error: NodeJS.ErrnoException): string {
    const { command, cwd } = this.launch;
    if (!existsSync(cwd)) return `its folder ${cwd} does not exist`;
    if (error.code === "EACCES") return `\`${command}\` is not executable`;
    if (error.code !== "ENOENT") return `\`${command}\` could not be run (${error.message})`;
    // A path may name a file that a prepare action has yet to make; a bare name is a program to install.
    this.isMissing = basename(command) === command;
    const general = /\s/.test(command)
      ? "`command` is the program alone, and its arguments go in `args`"
      : "Install it, or give its full path";
    return `the command \`${command}\` was not found. ${this.options.hint ?? HINTS.get(command) ?? general}`;
  }

  private commandLine(): string {
    return [this.launch.command, ...this.launch.args].join(" ");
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
