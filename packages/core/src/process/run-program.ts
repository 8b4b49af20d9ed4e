import { AlidadeError } from "../errors.js";
import { GuardedProcess, type ProgramLaunch } from "./guarded-process.js";

const MAX_OUTPUT_MB = 16;

export interface ProgramRun extends ProgramLaunch {
  input?: string | undefined;
  seconds: number;
  /** Those that are an outcome and no failure; only 0 by default. */
  exitCodes?: readonly number[];
  signal: AbortSignal;
}

export interface ProgramOutcome {
  exitCode: number;
  stdout: string;
  /** The end of its standard error, to follow a message; empty if it wrote none. */
  lastWords: string;
}

/** Runs a program to its end, with no shell. However it ends, its whole process group is gone on return. */
export async function runProgram({
  input,
  seconds,
  exitCodes = [0],
  signal,
  ...launch
}: ProgramRun): Promise<ProgramOutcome> {
  signal.throwIfAborted();
  const program = new GuardedProcess(launch);
  const { child } = program;
  let isCutShort = false;
  const cutShort = (why: string): void => {
    isCutShort = true;
    program.end(`\`${program.commandLine()}\` ${why}`);
  };
  const chunks: Buffer[] = [];
  let size = 0;
  child.stdout?.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > MAX_OUTPUT_MB * 2 ** 20) cutShort(`printed more than ${MAX_OUTPUT_MB} MB`);
    else chunks.push(chunk);
  });
  const cancel = (): void => cutShort("was cancelled");
  const timer = setTimeout(() => cutShort(`did not end in ${seconds} s`), seconds * 1000);
  signal.addEventListener("abort", cancel);
  child.stdin?.end(input);

  await new Promise<void>((resolve) => (program.onEnd = resolve));
  clearTimeout(timer);
  signal.removeEventListener("abort", cancel);
  await program.stop();
  signal.throwIfAborted();
  const { exitCode } = child;
  if (isCutShort || exitCode === null || !exitCodes.includes(exitCode)) {
    throw new AlidadeError("program-failed", `${program.ending}.${program.lastWords()}`);
  }
  return { exitCode, stdout: Buffer.concat(chunks).toString(), lastWords: program.lastWords() };
}
