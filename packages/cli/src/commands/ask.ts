import type { Command } from "commander";

import { type JsonFlag, jsonOption, type ServersFlag, serversOption, text, verboseOption } from "../options.js";

export interface AskFlags extends JsonFlag, ServersFlag {
  agent?: string;
  model?: string;
  verbose?: true;
}

export function declareAsk(program: Command): void {
  program
    .command("ask")
    .description("ask an agent one question, or chat with it")
    .argument("<spec>", "a spec file")
    .argument("[question...]", "without one, a terminal starts a chat and a pipe is read as the question")
    .option("--agent <name>", "the agent or workflow to ask (default: the spec's main one)", text)
    .option("--model <provider/name>", "use this model instead of the spec's", text)
    .addOption(serversOption())
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(async (spec: string, words: string[], flags: AskFlags) =>
      (await import("../actions/ask.js")).ask(spec, words.length > 0 ? words.join(" ") : undefined, flags),
    );
}
