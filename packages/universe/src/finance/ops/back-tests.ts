import { defineOp, type Op, z } from "@alidade/core";

import { PASSED } from "../../shared/answers.js";
import { checkDiffers } from "../../shared/check-differs.js";
import { addDays, type Day, day } from "../../shared/days.js";
import { expectNear, expectText, sum, ticker, tickers, toCents } from "./figures.js";
import { growth } from "./market.js";

const VALUE_TOLERANCE = 0.5;
const RETURN_TOLERANCE = 0.05;

const holdingPeriod = z
  .object({ start_date: day, end_date: day, initial_investment: z.number().positive() })
  .refine((args) => args.start_date <= args.end_date, { path: ["end_date"], message: "It is before `start_date`" });

/** By the Gregorian computus, in Oudin's form. */
function easterOf(year: number): Day {
  const { floor } = Math;
  const century = floor(year / 100);
  const epact = (century - floor(century / 4) - floor((8 * century + 13) / 25) + 19 * (year % 19) + 15) % 30;
  const fullMoon = addDays(`${year}-03-21`, epact === 29 || (epact === 28 && year % 19 > 10) ? epact - 1 : epact);
  return addDays(fullMoon, 7 - new Date(fullMoon).getUTCDay());
}

function closureOn(date: Day): string | undefined {
  if (new Date(date).getUTCDay() % 6 === 0) return "on a weekend";
  return addDays(date, 2) === easterOf(Number(date.slice(0, 4))) ? "Good Friday" : undefined;
}

function lintClosures({ args }: { args: z.infer<typeof holdingPeriod> }): ReturnType<typeof checkDiffers>[] {
  return (["start_date", "end_date"] as const).flatMap((key) => {
    const closure = closureOn(args[key]);
    const message = `${args[key]} is ${closure}, when exchanges are closed. The last close before it is used.`;
    return closure ? [checkDiffers(message, ["op_args", key])] : [];
  });
}

const portfolio = defineOp({
  name: "yfinance.check_portfolio_task_output",
  description: "`total value` and `total percentage return` are those of buying `tickers` and holding them.",
  args: holdingPeriod
    .safeExtend({ tickers, split: z.array(z.number()).describe("The share of the investment for each ticker.") })
    .refine((args) => args.split.length === args.tickers.length && Math.abs(sum(args.split) - 1) <= 0.001, {
      path: ["split"],
      message: "Expected one share for each ticker, adding up to 1",
    }),
  lint: lintClosures,
  async run(answer, context) {
    const { tickers: symbols, split, start_date: from, end_date: to, initial_investment: invested } = context.args;
    const growths = await Promise.all(symbols.map((symbol) => growth(context, symbol, from, to)));
    const final = invested * sum(growths.map((factor, index) => factor * split[index]!));
    expectNear(answer, "total value", toCents(final), VALUE_TOLERANCE);
    expectNear(answer, "total percentage return", toCents((final / invested - 1) * 100), RETURN_TOLERANCE);
    return PASSED;
  },
});

const trade = defineOp({
  name: "yfinance.check_quant_investment_task_output",
  description: "`date` is `start_date`, and `earn` is the profit from holding `ticker` until `end_date`.",
  args: holdingPeriod.safeExtend({ ticker }),
  lint: lintClosures,
  async run(answer, context) {
    const { ticker: symbol, start_date: from, end_date: to, initial_investment: invested } = context.args;
    expectText(answer, "date", from);
    const final = invested * (await growth(context, symbol, from, to));
    expectNear(answer, "earn", toCents(final - invested), VALUE_TOLERANCE);
    return PASSED;
  },
});

export const backTestOps: Op[] = [portfolio, trade];
