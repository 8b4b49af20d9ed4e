import type { Command } from "commander";

import { type JsonFlag, jsonOption, RUN_ARGUMENT, type StoreFlag, storeOption, text } from "../options.js";

export interface CompareFlags extends JsonFlag, StoreFlag {
  agentA?: string;
  agentB?: string;
}

export function declareCompare(program: Command): void {
  program
    .command("compare")
    .description("say whether run b is better or worse than run a")
    .argument("<a>", `the baseline: ${RUN_ARGUMENT}`)
    .argument("<b>", "the run to judge; when it is worse, the exit status is 1")
    .option("--agent-a <name>", "take only this agent from run a", text)
    .option("--agent-b <name>", "take only this agent from run b, which may be the same run", text)
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(async (a: string, b: string, flags: CompareFlags) =>
      (await import("../actions/compare.js")).compare(a, b, flags),
    );
}
