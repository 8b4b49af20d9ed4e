import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { AlidadeError, defineCleanup, definePrepare } from "@alidade/core";
import { stringifyJson } from "@alidade/dsl";

import { commandArgs, commandNeeds, runCommand, VARIABLE_NAME } from "./run-command.js";

export const commandPrepare = definePrepare({
  name: "command",
  description:
    "Runs a program before the agent. It hands back variables as `NAME=value` lines in the file `$ALIDADE_VARIABLES`.",
  args: commandArgs,
  needsFor: commandNeeds,
  async run(args, context) {
    // Not in the trial's folder, which the agent may read.
    const folder = await mkdtemp(join(tmpdir(), "alidade-prepare-"));
    const file = join(folder, "variables");
    try {
      await writeFile(file, "");
      await runCommand(args, context, { variables: { ALIDADE_VARIABLES: file } });
      return { variables: readVariables(new TextDecoder().decode(await readFile(file))) };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  },
});

/** A value is the rest of its line, so a script need not quote a `#` or a space as it would for `.env`. */
function readVariables(text: string): Record<string, string> {
  const entries = text.split(/\r?\n/).flatMap((line, index): [string, string][] => {
    if (line.trim() === "") return [];
    const name = line.slice(0, Math.max(line.indexOf("="), 0));
    if (VARIABLE_NAME.test(name)) return [[name, line.slice(name.length + 1)]];
    // The line may hold a secret, so it is not quoted.
    throw new AlidadeError(
      "program-failed",
      `Line ${index + 1} of \`$ALIDADE_VARIABLES\` is not \`NAME=value\` in UTF-8.`,
    );
  });
  return Object.fromEntries(entries);
}

export const commandCleanup = defineCleanup({
  name: "command",
  description: "Runs a program after the checks, however the trial ended.",
  args: commandArgs,
  needsFor: commandNeeds,
  async run(args, context) {
    const call = context.trigger ? stringifyJson([context.trigger.arguments, context.trigger.result ?? null]) : "";
    const isVerbatim = (text: string): boolean => call.includes(JSON.stringify(text).slice(1, -1));
    await runCommand(args, context, { isVerbatim });
    return undefined;
  },
});
