import { defineOp, type Op, z } from "@alidade/core";
import { preview } from "@alidade/dsl";

import { PASSED, valueAt, wrong } from "../../shared/answers.js";
import { expectNear, expectText, ticker } from "./figures.js";
import { cannotGrade, closeOn, nearestCalls, today } from "./market.js";

const TOLERANCE = 0.001;

export const volatileCallOp: Op = defineOp({
  name: "yfinance.check_highest_iv_otm_call_task_output",
  description: "The answer is the out-of-the-money call with the highest implied volatility at the nearest expiry.",
  args: z.object({ ticker }),
  async run(answer, context) {
    const symbol = context.args.ticker;
    expectText(answer, "ticker", symbol);
    const { expiry, calls } = await nearestCalls(context, symbol);
    expectText(answer, "expiration", expiry);
    const { close } = await closeOn(context, symbol, await today(context));
    const [call] = calls
      .filter(({ strike, impliedVolatility }) => strike > close && impliedVolatility !== null)
      .sort((a, b) => b.impliedVolatility! - a.impliedVolatility!);
    if (!call) return cannotGrade(`No call on ${symbol} that expires on ${expiry} is out of the money.`);
    const { strike, impliedVolatility, lastPrice, bid, ask, inTheMoney } = call;
    const figures = { strike, implied_volatility: impliedVolatility, last_price: lastPrice, bid, ask };
    // Yahoo leaves out a price that nobody has quoted.
    for (const [key, figure] of Object.entries(figures))
      if (figure !== null || valueAt(answer, key) !== null) expectNear(answer, key, figure ?? 0, TOLERANCE);
    const stated = valueAt(answer, "in_the_money");
    const isRight = typeof stated === "string" ? stated.toLowerCase() === String(inTheMoney) : stated === inTheMoney;
    return isRight ? PASSED : wrong(`\`in_the_money\` should be ${inTheMoney}, but is ${preview(stated)}.`);
  },
});
