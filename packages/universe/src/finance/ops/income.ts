import { type CheckContext, defineOp, type Op, z } from "@alidade/core";

import { numberAt, PASSED, recordAt } from "../../shared/answers.js";
import { expectNear, expectText, leaders, ticker, tickers } from "./figures.js";
import { cannotGrade, incomeStatements } from "./market.js";

const TOLERANCE = 0.05;

const period = z.enum(["annually", "quarterly"]);
type Figure = (context: CheckContext, symbol: string, when?: z.infer<typeof period>) => Promise<number>;

/** The first of these rows that the newest statement has. */
function row(...titles: string[]): Figure {
  return async (context, symbol, when) => {
    const [{ date, figures }] = await incomeStatements(context, symbol, when === "quarterly" ? when : "annual");
    const value = titles.map((title) => figures[title]).find((figure) => figure !== undefined);
    return value ?? cannotGrade(`The income statement of ${symbol} for ${date} has no ${titles[0]}.`);
  };
}

const revenue = row("Total Revenue");
const research = row("Research And Development");
const netIncome = row("Net Income Common Stockholders");

function percentOfRevenue(part: Figure): Figure {
  return async (context, symbol) => ((await part(context, symbol)) / (await revenue(context, symbol))) * 100;
}

const FIGURES = {
  "gross profit margin": percentOfRevenue(row("Gross Profit")),
  "net profit margin": percentOfRevenue(netIncome),
  "R&D expense percentage": percentOfRevenue(research),
  "total revenue": revenue,
  "R&D expense": research,
  "operating income": row("Operating Income", "EBIT"),
};

function figureOp(name: string, key: keyof typeof FIGURES): Op {
  return defineOp({
    name: `yfinance.${name}`,
    description: `\`${key}\`, under the ticker, agrees with the newest annual income statement.`,
    args: z.object({ ticker }),
    async run(answer, context) {
      const symbol = context.args.ticker;
      expectNear(recordAt(answer, symbol), key, await FIGURES[key](context, symbol), TOLERANCE);
      return PASSED;
    },
  });
}

function comparisonOp(name: string, key: keyof typeof FIGURES, superlative: string): Op {
  const winnerKey = `company with ${superlative} ${key}`;
  return defineOp({
    name: `yfinance.${name}`,
    description: `Each ticker has a \`${key}\`, and \`${winnerKey}\` names the one that leads.`,
    args: z.object({ tickers }),
    async run(answer, context) {
      const symbols = context.args.tickers;
      for (const symbol of symbols) numberAt(recordAt(answer, symbol), key);
      const figures = await Promise.all(symbols.map((symbol) => FIGURES[key](context, symbol)));
      expectText(answer, winnerKey, ...leaders(symbols, figures));
      return PASSED;
    },
  });
}

const netIncomeOp = defineOp({
  name: "yfinance.check_net_income",
  description: "`net income common stockholders PERIOD`, under the ticker, agrees with the newest such statement.",
  args: z.object({ ticker, period }),
  async run(answer, context) {
    const { ticker: symbol, period: when } = context.args;
    const key = `net income common stockholders ${when}`;
    expectNear(recordAt(answer, symbol), key, await netIncome(context, symbol, when), TOLERANCE);
    return PASSED;
  },
});

const differenceOp = defineOp({
  name: "yfinance.check_net_income_difference",
  description: "`difference`, under the ticker, is the gap between the newest net incomes of two `periods`.",
  args: z.object({ ticker, periods: z.tuple([period, period]) }),
  async run(answer, context) {
    const { ticker: symbol, periods } = context.args;
    const [first, second] = await Promise.all(periods.map((when) => netIncome(context, symbol, when)));
    expectNear(recordAt(answer, symbol), "difference", Math.abs(first! - second!), TOLERANCE);
    return PASSED;
  },
});

export const incomeOps: Op[] = [
  figureOp("check_gross_profit_margin", "gross profit margin"),
  figureOp("check_net_profit_margin", "net profit margin"),
  figureOp("check_rd_expense_percentage", "R&D expense percentage"),
  figureOp("check_total_revenue", "total revenue"),
  figureOp("check_rd_expense", "R&D expense"),
  figureOp("check_operating_income", "operating income"),
  comparisonOp("compare_companies_gross_profit_margin", "gross profit margin", "higher"),
  comparisonOp("compare_companies_net_profit_margin", "net profit margin", "highest"),
  comparisonOp("compare_companies_rd_expense_percentage", "R&D expense percentage", "higher"),
  netIncomeOp,
  differenceOp,
];
