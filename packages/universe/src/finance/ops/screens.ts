import { defineOp, type Op, z } from "@alidade/core";
import type { Value } from "@alidade/dsl";

import { PASSED, textsAt, wrong } from "../../shared/answers.js";
import { dividendDays, incomeStatements, today } from "./market.js";

const count = z.int().min(1);

/** The agent chooses these, so one that Yahoo does not know is a wrong answer. */
function chosenTickers(answer: Value, wanted: number): string[] {
  const symbols = textsAt(answer, "tickers").map((symbol) => symbol.trim().toUpperCase());
  if (symbols.length !== wanted || new Set(symbols).size !== wanted)
    wrong(`\`tickers\` should list ${wanted} different ${wanted === 1 ? "ticker" : "tickers"}.`);
  return symbols;
}

const risingIncome = defineOp({
  name: "yfinance.check_net_income_growth_task_output",
  description: "`tickers` lists `num_tickers` companies whose last `num_quarters` quarterly net incomes rise.",
  args: z.object({ num_tickers: count, num_quarters: count }),
  async run(answer, context) {
    const { num_tickers: wanted, num_quarters: quarters } = context.args;
    for (const symbol of chosenTickers(answer, wanted)) {
      const statements = await incomeStatements(context, symbol, "quarterly", wrong);
      const incomes = statements
        .flatMap(({ figures }) => figures["Net Income"] ?? [])
        .slice(0, quarters)
        .reverse();
      if (incomes.length < quarters) wrong(`${symbol} has a net income for only ${incomes.length} quarters.`);
      if (incomes.some((income, index) => income <= (incomes[index - 1] ?? -Infinity)))
        wrong(`The net income of ${symbol} did not keep rising: ${incomes.join(", ")}.`);
    }
    return PASSED;
  },
});

const steadyDividends = defineOp({
  name: "yfinance.check_dividend_consistency_task_output",
  description:
    "`tickers` lists `num_tickers` companies that have paid a dividend in each of the last `min_years` years.",
  args: z.object({ num_tickers: count, min_years: count }),
  async run(answer, context) {
    const { num_tickers: wanted, min_years: years } = context.args;
    for (const symbol of chosenTickers(answer, wanted)) {
      const paidIn = new Set((await dividendDays(context, symbol, wrong)).map((day) => Number(day.slice(0, 4))));
      const thisYear = Number((await today(context)).slice(0, 4));
      // This year's dividend may be still to come.
      const last = paidIn.has(thisYear) ? thisYear : thisYear - 1;
      for (let year = last; year > last - years; year--)
        if (!paidIn.has(year)) wrong(`${symbol} paid no dividend in ${year}.`);
    }
    return PASSED;
  },
});

export const screenOps: Op[] = [risingIncome, steadyDividends];
