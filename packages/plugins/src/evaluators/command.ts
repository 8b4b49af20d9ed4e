import { AlidadeError, defineOp, type ProgramOutcome, z } from "@alidade/core";
import { type OpResult, preview, stringifyJson, textOfValue } from "@alidade/dsl";

import { commandArgs, commandNeeds, runCommand } from "../actions/run-command.js";

const REASON_LENGTH = 2000;

const verdictShape = z.object({ passed: z.boolean(), reason: z.string().nullish() });

export const commandCheck = defineOp({
  name: "command",
  description:
    'A program gets the value on its standard input, and prints `{"passed": true}` or `{"passed": false, "reason": "…"}`.',
  args: commandArgs.extend({
    fail_codes: z
      .array(z.int().min(1).max(255))
      .min(1)
      .optional()
      .describe("Makes the exit status the verdict: 0 passes, these fail, and any other is an error."),
  }),
  needs: (args) => commandNeeds(args),
  run(actual, context) {
    const { args, expected = null } = context;
    const input = textOfValue(actual);
    const variables = { ALIDADE_EXPECTED: stringifyJson(expected) };
    const { command, cwd, env, fail_codes: failCodes } = args;
    return context.lookUp(
      "command",
      { command, cwd, env, failCodes, input, expected: variables.ALIDADE_EXPECTED },
      async () => {
        const outcome = await runCommand(args, context, { input, variables, exitCodes: [0, ...(failCodes ?? [])] });
        return failCodes ? verdictOfStatus(outcome) : printedVerdict(outcome);
      },
    );
  },
});

function verdictOfStatus({ exitCode, stdout, lastWords }: ProgramOutcome): OpResult {
  if (exitCode === 0) return { passed: true };
  // Whole lines only: half of a secret would escape redaction.
  const ending = stdout.length > REASON_LENGTH ? stdout.slice(-REASON_LENGTH).replace(/^.*/, "") : stdout;
  return { passed: false, reason: `The command exited with code ${exitCode}. ${ending.trim()}`.trim() + lastWords };
}

/** The verdict is the whole output, so that an answer which a script echoes cannot stand in for its own. */
function printedVerdict({ stdout, lastWords }: ProgramOutcome): OpResult {
  try {
    const { passed, reason } = verdictShape.parse(JSON.parse(stdout.trim()));
    return { passed, reason: reason || "The command did not pass it." };
  } catch (cause) {
    const printed = stdout.trim() ? preview(stdout.trim()) : "nothing";
    const advice = "Log to standard error, or set `fail_codes` to judge by the exit status.";
    throw new AlidadeError(
      "program-failed",
      `The command printed ${printed}, not \`{"passed": true}\` or \`{"passed": false}\`. ${advice}${lastWords}`,
      { cause },
    );
  }
}
