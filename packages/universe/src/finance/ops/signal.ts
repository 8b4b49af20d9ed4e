import { defineOp, type Op, z } from "@alidade/core";
import { preview } from "@alidade/dsl";

import { PASSED, textAt, wrong } from "../../shared/answers.js";
import { day } from "../../shared/days.js";
import { ticker } from "./figures.js";
import { signalOf, strategy } from "./indicators.js";
import { closesUpTo } from "./market.js";

export const signalOp: Op = defineOp({
  name: "yfinance.check_buy_sell_hold_signal",
  description: "`check_buy_sell_hold_signal` names the strategy's signal at the close of `date`, and no other.",
  args: z.object({ ticker, date: day, quant_strategy: strategy }),
  async run(answer, context) {
    const { ticker: symbol, date, quant_strategy: indicators } = context.args;
    const stated = textAt(answer, "check_buy_sell_hold_signal");
    const named = new Set(stated.toLowerCase().match(/(?<![a-z])(?:buy|sell|hold)(?![a-z])/g));
    if (named.size !== 1) wrong(`Expected one of buy, sell and hold, but got ${preview(stated)}.`);
    // Weekends and holidays have no bar.
    const days = 2 * Math.max(...indicators.map(({ bars }) => bars)) + 20;
    const closes = (await closesUpTo(context, symbol, date, days)).map(({ adjustedClose }) => adjustedClose);
    const signal = signalOf(indicators, closes);
    return named.has(signal) ? PASSED : wrong(`The signal is ${signal}, not ${preview(stated)}.`);
  },
});
