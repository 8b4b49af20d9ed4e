import type { Command } from "commander";

import { count, type JsonFlag, jsonOption, RUN_ARGUMENT, type StoreFlag, storeOption, text } from "../options.js";

export interface ShowFlags extends JsonFlag, StoreFlag {
  agent?: string;
  attempt?: number;
  full?: true;
}

export function declareShow(program: Command): void {
  program
    .command("show")
    .description("show a run's results, or a task's transcript")
    .argument("[run]", RUN_ARGUMENT, "last")
    .argument("[task]", "a task's path, or a part of it")
    .option("--agent <name>", "with a task: only this agent's trials", text)
    .option("--attempt <k>", "with a task: only this attempt", count)
    .option("--full", "leave nothing out: every trial of a long run, and whole prompts and tool results")
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(async (run: string, task: string | undefined, flags: ShowFlags) =>
      (await import("../actions/show.js")).show(run, task, flags),
    );
}
