import type { Command } from "commander";

import { declareTokens, declareUsers } from "./accounts.js";
import { declareAsk } from "./ask.js";
import { declareCheck } from "./check.js";
import { declareCompare } from "./compare.js";
import { declareEval } from "./eval.js";
import { declareGraph } from "./graph.js";
import { declareInit } from "./init.js";
import { declareImport } from "./import.js";
import { declareLogin } from "./login.js";
import { declareLsp } from "./lsp.js";
import { declareMcp } from "./mcp.js";
import { declarePlugins } from "./plugins.js";
import { declareReport } from "./report.js";
import { declareRescore } from "./rescore.js";
import { declareRun } from "./run.js";
import { declareRuns } from "./runs.js";
import { declareServe } from "./serve.js";
import { declareSchema } from "./schema.js";
import { declareShow } from "./show.js";
import { declareWorker } from "./worker.js";

/**
 * In the order that `--help` lists them. A declaration imports its action only when it runs, so that help stays
 * quick. The process ends when the action's promise settles.
 */
export const commands: readonly ((program: Command) => void)[] = [
  declareInit,
  declareCheck,
  declareRun,
  declareAsk,
  declareEval,
  declareGraph,
  declareRuns,
  declareShow,
  declareReport,
  declareRescore,
  declareCompare,
  declareServe,
  declareUsers,
  declareTokens,
  declareWorker,
  declareImport,
  declarePlugins,
  declareLogin,
  declareMcp,
  declareLsp,
  declareSchema,
];
