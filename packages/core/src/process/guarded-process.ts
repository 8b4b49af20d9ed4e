import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";

import spawn from "cross-spawn";

import { atMost } from "../concurrency/timers.js";
import { endGroup, guardGroup, HAS_GROUPS } from "./process-group.js";

const TAIL_BYTES = 4096;
const INPUT_GRACE_MS = 1000;
const DRAIN_MS = 500;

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

export interface ProgramLaunch {
  command: string;
  args: readonly string[];
  cwd: string;
  /** All that it gets: nothing is inherited. */
  env: Record<string, string>;
}

/** A program in a process group of its own, which ends with the program and never outlives this process. */
export class GuardedProcess {
  onEnd: (() => void) | undefined;
  /** Why it ended, as a clause. */
  ending: string | undefined;
  isMissing = false;

  readonly child: ChildProcessWithoutNullStreams;
  protected readonly exited: Promise<unknown>;
  /** Whether the end of its input may make it exit, so that waiting for that is worthwhile. */
  protected heedsInput = false;
  private readonly drained: Promise<unknown>;
  private stopping: Promise<void> | undefined;
  private tail: Buffer = Buffer.alloc(0);
  private isTailCut = false;

  /** `hint` says how to get the command, should it be missing. */
  constructor(
    private readonly launch: ProgramLaunch,
    private readonly hint?: string,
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

    child.stderr?.on("data", (chunk: Buffer) => {
      this.isTailCut ||= this.tail.length + chunk.length > TAIL_BYTES;
      this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    });
    // The pipes are missing when the system has no file descriptors left. A write to a process that has died fails; its exit says why.
    child.stdin?.on("error", () => {});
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
    if (this.heedsInput) await atMost(INPUT_GRACE_MS, this.exited);
    await endGroup(pid);
    await atMost(DRAIN_MS, this.drained);
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  }

  /** Ends it for this reason, unless it already has one. */
  end(ending: string): void {
    if (this.ending !== undefined) return;
    this.ending = ending;
    this.onEnd?.();
    void this.stop();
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
    return `the command \`${command}\` was not found. ${this.hint ?? HINTS.get(command) ?? general}`;
  }

  commandLine(): string {
    return [this.launch.command, ...this.launch.args].join(" ");
  }
}
