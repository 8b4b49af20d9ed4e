import { type Command, Option } from "commander";

import { repeated, type ServersFlag, serversOption } from "../options.js";

export interface LspFlags extends ServersFlag {
  trust?: string[];
}

export function declareLsp(program: Command): void {
  program
    .command("lsp")
    .description("serve diagnostics, completion, hover and definitions to an editor, over stdio")
    .option(
      "--trust <folder>",
      "load the plugins of specs under this folder, which runs their code; repeatable",
      repeated,
    )
    .addOption(serversOption())
    // Editors add these of their own accord.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .action(async (flags: LspFlags) => (await import("../actions/lsp.js")).lsp(flags));
}
