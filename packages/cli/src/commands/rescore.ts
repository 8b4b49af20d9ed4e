import type { Command } from "commander";

import {
  amount,
  count,
  type JsonFlag,
  jsonOption,
  RUN_ARGUMENT,
  type StoreFlag,
  storeOption,
  text,
} from "../options.js";

export interface RescoreFlags extends JsonFlag, StoreFlag {
  live?: true;
  judge?: string;
  concurrency?: number;
  maxCost?: number;
}

export function declareRescore(program: Command): void {
  program
    .command("rescore")
    .description("grade a run's answers with today's task files")
    .argument("[run]", RUN_ARGUMENT, "last")
    .option("--live", "let checks look things up again, instead of using what they found at the time")
    .option("--judge <llm>", "a declared llm or provider/name, for every judge", text)
    .option("--concurrency <n>", "the most trials at once", count)
    .option("--max-cost <usd>", "stop once the judges have cost this much", amount)
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(async (run: string, flags: RescoreFlags) => (await import("../actions/rescore.js")).rescore(run, flags));
}
