import { type Contributions, defineServer } from "@alidade/core";

import { backTestOps } from "./ops/back-tests.js";
import { holderOps } from "./ops/holders.js";
import { incomeOps } from "./ops/income.js";
import { volatileCallOp } from "./ops/options.js";
import { screenOps } from "./ops/screens.js";
import { signalOp } from "./ops/signal.js";

const yfinance = defineServer({
  name: "yfinance",
  description: "Prices, statements, holders, options and news from Yahoo Finance.",
  tools: async () => (await import("./server/tools.js")).tools,
});

export const finance: Partial<Contributions> = {
  ops: [...backTestOps, signalOp, ...incomeOps, ...holderOps, ...screenOps, volatileCallOp],
  servers: [yfinance],
};
