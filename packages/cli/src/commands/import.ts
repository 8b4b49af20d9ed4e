import type { Command } from "commander";

import { type JsonFlag, jsonOption, repeated, text } from "../options.js";

export interface ImportFlags extends JsonFlag {
  out?: string;
  server?: string[];
  encoding?: string;
  all?: true;
  ids?: string;
  question?: string;
  answer?: string;
  category?: string;
  exact?: true;
}

export function declareImport(program: Command): void {
  program
    .command("import")
    .description("make tasks from a data set or your own questions")
    .argument("<source>", "browsecomp, gaia, hle, or your own CSV or JSON Lines file", text)
    .argument("[file]", "a saved copy of the data set's file (default: download it)", text)
    .option("--out <path>", "a new folder for a data set, or a new .jsonl file", text)
    .option("--server <name>", "a server that each task uses; repeatable", repeated)
    .option("--encoding <name>", "the file's encoding, such as windows-1252 (default: UTF-8)", text)
    .option("--all", "gaia: every question, with its attachment")
    .option("--ids <file>", "gaia: only the questions whose task_id this file lists", text)
    .option("--question <column>", "own file: the column of questions", text)
    .option("--answer <column>", "own file: the column of answers", text)
    .option("--category <column>", "own file: the column to group results by", text)
    .option("--exact", "own file: compare text, ignoring case, in place of asking a judge")
    .addOption(jsonOption())
    .action(async (source: string, file: string | undefined, flags: ImportFlags) =>
      (await import("../actions/import.js")).importSource(source, file, flags),
    );
}
