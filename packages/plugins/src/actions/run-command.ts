import { basename, resolve } from "node:path";

import { AlidadeError, baseEnvironment, type ProgramOutcome, runProgram, type TrialContext, z } from "@alidade/core";
import { expandVariables, type Needs, TRIAL_DIRECTORY } from "@alidade/dsl/spec";

/** The runner's own limit on a cleanup, which is the lowest of the three. */
const MOST_SECONDS = 600;
export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

const word = z.union([z.string(), z.number(), z.boolean()]);

export const commandArgs = z.strictObject({
  command: z
    .array(word, "Give a list of the program and its arguments, such as [node, verify.mjs]. There is no shell.")
    .min(1)
    .describe("The program and its arguments. There is no shell."),
  cwd: z.string().default(".").describe("The folder that it runs in, from the task file's own."),
  env: z
    .array(z.string().regex(VARIABLE_NAME, "Give only the variable's name."))
    .default([])
    .describe("The names of further variables that it gets."),
  timeout: z.number().positive().max(MOST_SECONDS).default(60).describe("Seconds until it and its children are ended."),
  lock: z.string().min(1).optional().describe("Trials whose commands name the same lock run one at a time."),
});

export type CommandArgs = z.output<typeof commandArgs>;

export function commandNeeds({ command, env, lock }: CommandArgs): Needs {
  const program = String(command[0]);
  // A path may name a file that a prepare action has yet to make.
  const isOnPath = basename(program) === program && !/[{$]/.test(program);
  const hint = /\s/.test(program)
    ? "Each argument is an item of its own."
    : `For a file beside the task, write \`./${program}\`.`;
  return {
    variables: env.map((name) => ({ name })),
    programs: isOnPath ? [{ command: program, hint }] : [],
    locks: lock ? [`command:${lock}`] : [],
  };
}

interface Extras {
  input?: string;
  variables?: Record<string, string>;
  exitCodes?: readonly number[];
  /** Tells text that the agent wrote, in which nothing expands. */
  isVerbatim?: (text: string) => boolean;
}

export async function runCommand(
  args: CommandArgs,
  context: TrialContext,
  extras: Extras = {},
): Promise<ProgramOutcome> {
  const { task, signal } = context;
  const given = { ...Object.fromEntries(args.env.map((name) => [name, context.env[name] ?? ""])), ...context.prepared };
  const folder = context.trialDirectory();
  const expand = (written: unknown): string => {
    if (extras.isVerbatim?.(String(written))) return String(written);
    const { text, unset } = expandVariables(String(written), (name) =>
      name === TRIAL_DIRECTORY ? folder : given[name],
    );
    // Lower-case names belong to other programs' templates.
    const missing = unset.find((name) => name === name.toUpperCase());
    if (missing === undefined) return text;
    throw new AlidadeError(
      "unset-variable",
      `\`${missing}\` is neither listed in \`env\` nor handed back by a prepare action.`,
    );
  };
  const [command = "", ...rest] = args.command.map(expand);
  return await runProgram({
    command,
    args: rest,
    cwd: resolve(task.directory, expand(args.cwd)),
    env: {
      ...baseEnvironment(context.env),
      ...given,
      ...extras.variables,
      ALIDADE_TASK_DIR: task.directory,
      ALIDADE_TRIAL_DIR: folder,
    },
    input: extras.input,
    exitCodes: extras.exitCodes ?? [0],
    seconds: args.timeout,
    signal,
  });
}
