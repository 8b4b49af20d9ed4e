import type { Command } from "commander";

import { amount, count, queueOption, type StoreFlag, storeOption, text } from "../options.js";

export interface WorkerFlags extends StoreFlag {
  queue: string;
  concurrency?: number;
  folder?: string;
  lease?: number;
}

export function declareWorker(program: Command): void {
  program
    .command("worker")
    .description("run the trials that `run --queue` hands out")
    .addOption(queueOption("the Redis to take trials from").env("ALIDADE_QUEUE").makeOptionMandatory())
    .addOption(storeOption())
    .option("--concurrency <n>", "the most trials at once on this worker (default: 64)", count)
    .option("--folder <path>", "this machine's copy of the folder in which runs start (default: the same path)", text)
    .option("--lease <seconds>", "the silence after which others take over this worker's trials (default: 20)", amount)
    .action(async (flags: WorkerFlags) => (await import("../actions/worker.js")).work(flags));
}
