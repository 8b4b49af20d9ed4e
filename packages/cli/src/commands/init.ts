import type { Command } from "commander";

import { type ServersFlag, serversOption, text } from "../options.js";

export interface InitPluginFlags {
  name?: string;
}

export function declareInit(program: Command): void {
  const init = program
    .command("init")
    .description("make a benchmark project, or a plugin package")
    .argument("[folder]", "where to make it", text, ".")
    .addOption(serversOption())
    .action(async (folder: string, flags: ServersFlag) => (await import("../actions/init.js")).init(folder, flags));
  init
    .command("plugin")
    .description("make a plugin package")
    .argument("[folder]", "where to make it", text, ".")
    .option("--name <name>", "its name on npm (default: the folder's)", text)
    .action(async (folder: string, flags: InitPluginFlags) => {
      if (init.opts<ServersFlag>().servers) init.error("error: --servers is for a benchmark project, not a plugin");
      await (await import("../actions/init.js")).initPlugin(folder, flags);
    });
}
