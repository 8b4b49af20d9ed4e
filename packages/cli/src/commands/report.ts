import { type Command, Option } from "commander";

import { RUN_ARGUMENT, type StoreFlag, storeOption } from "../options.js";

const FORMATS = ["md", "html", "json", "junit", "csv"] as const;

export interface ReportFlags extends StoreFlag {
  format: (typeof FORMATS)[number];
  json?: true;
}

export function declareReport(program: Command): void {
  program
    .command("report")
    .description("print a run's report")
    .argument("[run]", RUN_ARGUMENT, "last")
    .addOption(new Option("--format <format>", "the report's format").choices(FORMATS).default("md"))
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .addOption(storeOption())
    .action(async (run: string, flags: ReportFlags) => (await import("../actions/report.js")).report(run, flags));
}
