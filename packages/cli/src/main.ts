import { Command, CommanderError } from "commander";

import manifest from "../package.json" with { type: "json" };
import { commands } from "./commands/index.js";
import { ExitStatus } from "./exit-status.js";
import { flushOutput } from "./terminal/streams.js";

const program = new Command("alidade")
  .description("Declare LLM agents and workflows in YAML, run them over MCP tool servers, and score them.")
  .version(manifest.version)
  .showHelpAfterError("Add --help to see how to use it.")
  .exitOverride();
for (const declare of commands) declare(program);

try {
  await program.parseAsync();
} catch (error) {
  const asJson = asksForJson(process.argv);
  // Commander has already printed the help or the mistake.
  if (error instanceof CommanderError && !(asJson && error.exitCode)) {
    process.exitCode = error.exitCode ? ExitStatus.invalidInput : ExitStatus.done;
  } else {
    (await import("./failure.js")).reportFailure(error, asJson);
  }
}

await flushOutput();
// A timer or socket that a plugin left open must not keep the command alive.
process.exit();

/** Read from the raw arguments, since a usage mistake stops commander before it has parsed them. */
function asksForJson(args: readonly string[]): boolean {
  return args.find((argument) => argument === "--json" || argument === "--") === "--json";
}
