import type { Command } from "commander";

import { age, count, type JsonFlag, jsonOption, RUN_ARGUMENT, type StoreFlag, storeOption } from "../options.js";

export interface ListRunsFlags extends JsonFlag, StoreFlag {
  limit: number;
}

export interface DeleteRunsFlags extends JsonFlag, StoreFlag {
  /** Milliseconds. */
  olderThan?: number;
  dryRun?: true;
}

export function declareRuns(program: Command): void {
  const runs = program
    .command("runs")
    .description("list the stored runs, or delete some")
    .option("--limit <n>", "how many of the newest to list", count, 20)
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(async (flags: ListRunsFlags) => (await import("../actions/runs.js")).listRuns(flags));
  runs
    .command("delete")
    .description("delete runs with their trials and transcripts")
    .configureHelp({ showGlobalOptions: true })
    .argument("[run...]", RUN_ARGUMENT)
    .option("--older-than <age>", "every run last written to longer ago than this, such as 12h, 30d or 2w", age)
    .option("--dry-run", "only list what would be deleted")
    .action(async (references: string[], _flags: unknown, command: Command) =>
      (await import("../actions/runs.js")).deleteRuns(references, command.optsWithGlobals<DeleteRunsFlags>()),
    );
}
