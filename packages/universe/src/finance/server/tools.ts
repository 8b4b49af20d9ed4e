import { defineTool, type ToolDefinition, z } from "@alidade/core";

import { day, utcDay } from "../../shared/days.js";
import { askYahoo } from "../yahoo/ask.js";
import { expiries, optionChain } from "../yahoo/options.js";
import { type Bar, fullHistory, INTERVALS, priceHistory } from "../yahoo/prices.js";
import { symbolOf, YAHOO } from "../yahoo/service.js";
import { statements } from "../yahoo/statements.js";
import { summary } from "../yahoo/summary.js";
import { HOLDER_TABLES, row, rowsOf } from "./holder-tables.js";
import { type Row, titled, toJson } from "./tables.js";

const ticker = z.string().describe("A ticker as Yahoo Finance writes it, such as AAPL or BRK-B.");
const keysOf = <Table extends object>(table: Table): (keyof Table & string)[] =>
  Object.keys(table) as (keyof Table & string)[];

const eventsOf = ({ dividend, split, capitalGain }: Bar): Row => ({
  Dividends: dividend,
  "Stock Splits": split,
  ...(capitalGain !== undefined && { "Capital Gains": capitalGain }),
});

function adjustedRow(bar: Bar): Row {
  const { time, open, high, low, close, adjustedClose, volume } = bar;
  const [Open, High, Low] = [open, high, low].map((price) => price && price * (adjustedClose / close));
  return { Date: new Date(time), Open, High, Low, Close: adjustedClose, Volume: volume, ...eventsOf(bar) };
}

const prices = defineTool({
  name: "get_historical_stock_prices",
  description:
    "A stock's price history: Date (in UTC), Open, High, Low, Close, Volume, Dividends and Stock Splits. " +
    "Prices are adjusted for splits and dividends.",
  input: z.object({
    ticker,
    start_date: day.describe("The first day, as YYYY-MM-DD."),
    end_date: day.describe("The day after the last one, as YYYY-MM-DD."),
    interval: z.enum(INTERVALS).default("1d").describe("Intervals under a day reach back 60 days at most."),
  }),
  readOnly: true,
  async run({ ticker: symbol, start_date: start, end_date: end, interval }, context) {
    if (end <= start) throw new Error("end_date must be after start_date: its own day is not included.");
    return toJson((await priceHistory(context, symbol, { start, end, interval })).map(adjustedRow));
  },
});

const actions = defineTool({
  name: "get_stock_actions",
  description: "Every dividend and split in a stock's history.",
  input: z.object({ ticker }),
  readOnly: true,
  async run({ ticker: symbol }, context) {
    const bars = await fullHistory(context, symbol, utcDay(Date.now()));
    const eventful = bars.filter((bar) => Object.values(eventsOf(bar)).some(Boolean));
    return toJson(eventful.map((bar) => ({ Date: new Date(bar.time), ...eventsOf(bar) })));
  },
});

const INFO_MODULES = ["assetProfile", "summaryDetail", "defaultKeyStatistics", "financialData", "quoteType"];
const quoteReply = z.object({ quoteResponse: z.object({ result: z.array(row) }) });

const info = defineTool({
  name: "get_stock_info",
  description:
    "A stock's current quote and its company's profile, valuation, earnings, margins, dividends, balance sheet, " +
    "ownership, analysts' targets and risk scores.",
  input: z.object({ ticker }),
  readOnly: true,
  async run({ ticker: symbol }, context) {
    const modules = await summary(
      context,
      symbol,
      Object.fromEntries(INFO_MODULES.map((name) => [name, row.optional()])),
    );
    const query = { symbols: symbol.trim().toUpperCase(), formatted: "false" };
    const { quoteResponse } = await askYahoo(context, {
      url: `${YAHOO.url}/v7/finance/quote`,
      query,
      shape: quoteReply,
    });
    const fields = [...Object.values(modules), ...quoteResponse.result].flatMap((part) => Object.entries(part ?? {}));
    return JSON.stringify(Object.fromEntries(fields.filter(([, value]) => value !== null && value !== undefined)));
  },
});

const text = z.string().nullish();
const article = z.object({
  contentType: text,
  title: text,
  summary: text,
  description: text,
  canonicalUrl: z.object({ url: text }).nullish(),
});
const stream = z.array(z.object({ content: article.nullish() })).nullish();
const newsReply = z.object({ data: z.object({ tickerStream: z.object({ stream }).nullish() }) });

const news = defineTool({
  name: "get_yahoo_finance_news",
  description: "The latest news stories about a stock, each with its title, summary and address.",
  input: z.object({ ticker }),
  readOnly: true,
  async run({ ticker: symbol }, context) {
    const { data } = await askYahoo(context, {
      url: "https://finance.yahoo.com/xhr/ncp",
      query: { queryRef: "latestNews", serviceKey: "ncp_fin" },
      body: { serviceConfig: { snippetCount: 10, s: [decodeURIComponent(symbolOf(symbol))] } },
      isOpen: true,
      shape: newsReply,
    });
    const stories = (data.tickerStream?.stream ?? []).flatMap(({ content }) =>
      content?.contentType === "STORY" ? [content] : [],
    );
    const written = stories.map(({ title, summary: Summary, description, canonicalUrl }) =>
      Object.entries({ Title: title, Summary, Description: description, URL: canonicalUrl?.url })
        .map(([label, value]) => `${label}: ${value ?? ""}`)
        .join("\n"),
    );
    return written.join("\n\n") || `There is no news about ${symbol}.`;
  },
});

const STATEMENTS = {
  income_stmt: ["financials", "annual"],
  quarterly_income_stmt: ["financials", "quarterly"],
  balance_sheet: ["balance-sheet", "annual"],
  quarterly_balance_sheet: ["balance-sheet", "quarterly"],
  cashflow: ["cash-flow", "annual"],
  quarterly_cashflow: ["cash-flow", "quarterly"],
} as const;

const statement = defineTool({
  name: "get_financial_statement",
  description: "A company's income statements, balance sheets or cash flow statements, newest first.",
  input: z.object({ ticker, financial_type: z.enum(keysOf(STATEMENTS)) }),
  readOnly: true,
  async run({ ticker: symbol, financial_type: type }, context) {
    const [kind, period] = STATEMENTS[type];
    return toJson((await statements(context, symbol, kind, period)).map(({ date, figures }) => ({ date, ...figures })));
  },
});

const holderInfo = defineTool({
  name: "get_holder_info",
  description: "Who holds a stock, and what its insiders have bought and sold.",
  input: z.object({ ticker, holder_type: z.enum(keysOf(HOLDER_TABLES)) }),
  readOnly: true,
  run: async ({ ticker: symbol, holder_type: type }, context) => toJson(await HOLDER_TABLES[type](context, symbol)),
});

const expiryDates = defineTool({
  name: "get_option_expiration_dates",
  description: "The days on which options on a stock expire, earliest first.",
  input: z.object({ ticker }),
  readOnly: true,
  run: async ({ ticker: symbol }, context) => JSON.stringify(await expiries(context, symbol)),
});

const chain = defineTool({
  name: "get_option_chain",
  description: "The calls or the puts on a stock that expire on one day, with their prices and implied volatilities.",
  input: z.object({
    ticker,
    expiration_date: day.describe("A day from get_option_expiration_dates, as YYYY-MM-DD."),
    option_type: z.enum(["calls", "puts"]),
  }),
  readOnly: true,
  async run({ ticker: symbol, expiration_date: expiry, option_type: side }, context) {
    const contracts = await optionChain(context, symbol, expiry, side);
    return toJson(
      contracts.map((each) => ({ ...each, lastTradeDate: each.lastTradeDate && new Date(each.lastTradeDate * 1000) })),
    );
  },
});

const GRADE = {
  epochGradeDate: "GradeDate",
  firm: "Firm",
  toGrade: "ToGrade",
  fromGrade: "FromGrade",
  action: "Action",
};

function latestGrades(history: Row[], months: number): Row[] {
  const since = new Date();
  since.setUTCMonth(since.getUTCMonth() - months);
  const recent = history
    .filter(({ epochGradeDate }) => Number(epochGradeDate) * 1000 >= since.getTime())
    .sort((a, b) => Number(b.epochGradeDate) - Number(a.epochGradeDate));
  const byFirm = new Map<unknown, Row>();
  for (const grade of recent) if (!byFirm.has(grade.firm)) byFirm.set(grade.firm, titled(grade, GRADE));
  return [...byFirm.values()];
}

const recommendations = defineTool({
  name: "get_recommendations",
  description:
    "How many analysts advise buying, holding or selling a stock, or each firm's latest upgrade or downgrade.",
  input: z.object({
    ticker,
    recommendation_type: z.enum(["recommendations", "upgrades_downgrades"]),
    months_back: z.coerce
      .number<number>()
      .int()
      .min(0)
      .max(1200)
      .default(12)
      .describe("How far back to list upgrades and downgrades."),
  }),
  readOnly: true,
  async run({ ticker: symbol, recommendation_type: type, months_back: months }, context) {
    if (type === "recommendations") return toJson(await rowsOf(context, symbol, "recommendationTrend", "trend"));
    return toJson(latestGrades(await rowsOf(context, symbol, "upgradeDowngradeHistory", "history"), months));
  },
});

export const tools: ToolDefinition[] = [
  prices,
  info,
  news,
  actions,
  statement,
  holderInfo,
  expiryDates,
  chain,
  recommendations,
];
