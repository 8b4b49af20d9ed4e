import type { Command } from "commander";

import { type JsonFlag, jsonOption } from "../options.js";

export interface EvalFlags extends JsonFlag {
  spec?: string;
}

export function declareEval(program: Command): void {
  program
    .command("eval")
    .description("run a pipeline on a file or stdin")
    .argument("<pipeline>", "such as 'json -> get(items) -> len'")
    .argument("[file]", "the text that the pipeline starts from (default: stdin)")
    .option("--spec <file>", "a spec whose plugins add pipeline functions")
    .addOption(jsonOption())
    .action(async (pipeline: string, file: string | undefined, flags: EvalFlags) =>
      (await import("../actions/eval.js")).evaluate(pipeline, file, flags),
    );
}
