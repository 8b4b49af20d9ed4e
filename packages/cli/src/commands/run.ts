import { type Command, Option } from "commander";

import {
  amount,
  count,
  fraction,
  type JsonFlag,
  jsonOption,
  queueOption,
  repeated,
  type ServersFlag,
  serversOption,
  type StoreFlag,
  storeOption,
  text,
  verboseOption,
} from "../options.js";

export interface RunFlags extends JsonFlag, ServersFlag, StoreFlag {
  task?: string[];
  model?: string[];
  judge?: string;
  repeat?: number;
  concurrency?: number;
  maxCost?: number;
  timeLimit?: number;
  tokenLimit?: number;
  queue?: string;
  resume?: string;
  record?: string;
  replay?: string;
  live?: "model" | "tools";
  minPass?: number;
  project?: string;
  verbose?: true;
}

export function declareRun(program: Command): void {
  program
    .command("run")
    .description("run benchmarks and score them")
    .argument("[spec...]", "spec files, which make one run together; none are needed with --resume")
    .optionsGroup("What to run:")
    .option("--task <glob>", "only the tasks whose path or file name matches; repeatable", repeated)
    .option("--model <provider/name>", "use this model in every agent; repeat it for a leaderboard", repeated)
    .option("--judge <llm>", "a declared llm or provider/name, for every judge", text)
    .option("--repeat <k>", "attempts at each task", count)
    .addOption(serversOption())
    .addOption(queueOption("a redis:// URL; workers run the trials"))
    .optionsGroup("Limits:")
    .option("--concurrency <n>", "the most trials at once", count)
    .option("--max-cost <usd>", "stop, resumably, once the run has cost this much", amount)
    .option("--time-limit <seconds>", "for one trial", amount)
    .option("--token-limit <n>", "for one trial", count)
    .optionsGroup("Resume and replay:")
    .option("--resume <run>", "go on with a run: keep finished trials and retry errored ones", text)
    .option("--record <file>", "write the model and tool traffic to a file", text)
    .option("--replay <file>", "take the traffic from a recording; needs no key", text)
    .addOption(new Option("--live <side>", "with --replay, the side that runs for real").choices(["model", "tools"]))
    .optionsGroup("Results:")
    .option("--min-pass <fraction>", "exit with 1 when the score is below this, such as 0.8", fraction)
    .option("--project <name>", "file the run under a project of `serve`, whose users then see it", text)
    .addOption(storeOption())
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(async (specs: string[], flags: RunFlags) => (await import("../actions/run.js")).run(specs, flags));
}
