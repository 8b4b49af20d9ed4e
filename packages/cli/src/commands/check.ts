import type { Command } from "commander";

import { type JsonFlag, jsonOption, type ServersFlag, serversOption } from "../options.js";

export interface CheckFlags extends JsonFlag, ServersFlag {
  connect?: true;
}

export function declareCheck(program: Command): void {
  program
    .command("check")
    .description("find the mistakes in specs and tasks; spends no token")
    .argument("[path...]", "spec files, task files, or folders of them", ["."])
    .option("--connect", "also start the servers, and list and review their tools")
    .addOption(serversOption())
    .addOption(jsonOption())
    .action(async (paths: string[], flags: CheckFlags) => (await import("../actions/check.js")).check(paths, flags));
}
