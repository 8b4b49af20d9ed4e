import type { Command } from "commander";

import { type JsonFlag, jsonOption, type ServersFlag, serversOption } from "../options.js";

export type PluginsFlags = JsonFlag & ServersFlag;

export function declarePlugins(program: Command): void {
  program
    .command("plugins")
    .description("list the loaded plugins and what each adds")
    .argument("[spec]", "a spec whose own plugins to list as well")
    .addOption(serversOption())
    .addOption(jsonOption())
    .action(async (spec: string | undefined, flags: PluginsFlags) =>
      (await import("../actions/plugins.js")).plugins(spec, flags),
    );
}
