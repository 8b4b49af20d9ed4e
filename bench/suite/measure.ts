import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const inRepository = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export interface Job {
  command: string;
  args: string[];
  /** Written to a fresh working folder first. Values other than text become JSON. */
  files?: Record<string, unknown>;
  env?: Record<string, string>;
  /** Talks to the process until it exits, in place of reading its output. */
  drive?(child: ChildProcessWithoutNullStreams, folder: string): Promise<string>;
  /** Throws unless the output shows that the work was really done. */
  verify?(stdout: string, folder: string): void;
}

export interface Measurement {
  /** Seconds for the whole process, start-up included. */
  wall: number;
  /** Seconds, and peak megabytes, of the process itself. */
  cpu: number;
  megabytes: number;
}

export function nodeJob(script: string, ...args: string[]): Pick<Job, "command" | "args"> {
  return { command: process.execPath, args: ["--import", inRepository("bench/peers/usage.mjs"), script, ...args] };
}

export function alidadeJob(...args: string[]): Pick<Job, "command" | "args"> {
  return nodeJob(inRepository("packages/cli/bin/alidade.js"), ...args);
}

export async function inFolder<T>(files: Job["files"], work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "alidade-bench-"));
  try {
    for (const [name, content] of Object.entries(files ?? {})) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function measureIn(folder: string, job: Job): Promise<Measurement> {
  const startedAt = performance.now();
  const { PATH, HOME } = process.env;
  const child = spawn(job.command, job.args, {
    cwd: folder,
    env: { PATH, HOME, ...job.env },
  });
  if (!job.drive) child.stdin.end();
  const [stdout, stderr, [status]] = await Promise.all([
    job.drive?.(child, folder) ?? text(child.stdout),
    text(child.stderr),
    once(child, "close") as Promise<[number]>,
  ]);
  const wall = (performance.now() - startedAt) / 1000;
  try {
    if (job.verify) job.verify(stdout, folder);
    else if (status !== 0) throw new Error(`It exited with ${status}.`);
  } catch (cause) {
    throw new Error(`${job.args.join(" ")} does not count.\n${stdout.slice(-1500)}\n${stderr.slice(-1500)}`, { cause });
  }
  return { wall, ...(JSON.parse(readFileSync(join(folder, "usage.json"), "utf8")) as Omit<Measurement, "wall">) };
}

/** Each figure's median over `rounds` runs, each in a fresh folder. */
export async function measure(job: Job, rounds = 3): Promise<Measurement> {
  const runs: Measurement[] = [];
  for (let round = 0; round < rounds; round++) runs.push(await inFolder(job.files, (folder) => measureIn(folder, job)));
  const median = (key: keyof Measurement): number =>
    runs.map((run) => run[key]).sort((a, b) => a - b)[rounds >> 1] ?? NaN;
  return { wall: median("wall"), cpu: median("cpu"), megabytes: median("megabytes") };
}
