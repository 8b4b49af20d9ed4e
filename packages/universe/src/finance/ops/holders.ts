import { type CheckContext, defineOp, type Op, z } from "@alidade/core";
import { equal, type OpResult, preview, type Value } from "@alidade/dsl";

import { listAt, numberAt, PASSED, recordAt, textAt, textsAt, valueAt, wrong } from "../../shared/answers.js";
import { addDays, type Day, utcDay } from "../../shared/days.js";
import type { Holding } from "../yahoo/summary.js";
import { expectNear, expectText, leaders, sum, ticker, tickers, toCents } from "./figures.js";
import { cannotGrade, closeOn, growth, institutions } from "./market.js";

const CHANGE_TOLERANCE = 0.00015;
const PRICE_CHANGE_TOLERANCE = 0.055;
const LEGAL_FORMS = new Set(["the", "inc", "corp", "corporation", "llc"]);

const holder = z.string().trim().min(1).describe("The institution's name.");

/** "The Vanguard Group, Inc." and "Vanguard Group Inc" are one holder. */
const wordsOf = (name: string): string[] =>
  (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !LEGAL_FORMS.has(word));
const isHolder =
  (name: string) =>
  (row: Holding): boolean =>
    equal(wordsOf(row.organization), wordsOf(name));
const notListed = (name: string, symbol: string): never =>
  cannotGrade(`Yahoo Finance lists no report by ${name} among the largest holders of ${symbol}.`);

/** Where the holder itself is not listed, the largest holder of its family stands for it. */
async function stakeChange(context: CheckContext, symbol: string, name: string): Promise<number> {
  const rows = await institutions(context, symbol);
  const row =
    rows.find(isHolder(name)) ?? rows.find(({ organization }) => wordsOf(organization).includes(wordsOf(name)[0]!));
  return row?.pctChange ?? notListed(name, symbol);
}

async function latestReport(context: CheckContext, symbol: string, name: string): Promise<Holding & { day: Day }> {
  const [row] = (await institutions(context, symbol))
    .filter(isHolder(name))
    .sort((a, b) => b.reportDate - a.reportDate);
  return row ? { ...row, day: utcDay(row.reportDate * 1000) } : notListed(name, symbol);
}

const expectReportDate = (answer: Value, day: Day): void =>
  expectText(answer, "Date Reported", day.split("-").reverse().join(""));

function expectLargestIncrease(answer: Value, key: string, symbols: string[], changes: number[]): OpResult {
  if (Math.max(...changes) > 0) expectText(answer, key, ...leaders(symbols, changes));
  else if (valueAt(answer, key) !== null && !/^(?:none|n\/a|no)\b/i.test(textAt(answer, key).trim()))
    wrong(`No stake increased, so \`${key}\` should be none.`);
  return PASSED;
}

function expectNames(key: string, stated: string[], expected: string[]): void {
  const [given, wanted] = [stated, expected].map((names) =>
    [...new Set(names.map((name) => name.toLowerCase()))].sort(),
  );
  if (!equal(given!, wanted!)) wrong(`\`${key}\` should name ${preview(expected)}, but names ${preview(stated)}.`);
}

/** The names of those who hold more than `share` of every one of the companies. */
async function commonHolders(context: CheckContext, symbols: string[], share: number): Promise<string[]> {
  const tables = await Promise.all(symbols.map((symbol) => institutions(context, symbol)));
  return tables
    .map((rows) => rows.filter(({ pctHeld = 0 }) => pctHeld > share).map(({ organization }) => organization))
    .reduce((common, names) =>
      common.filter((name) => names.some((other) => other.toLowerCase() === name.toLowerCase())),
    );
}

const change = defineOp({
  name: "yfinance.check_holders_pct_change",
  description: "`HOLDER pctChange`, under the ticker, is the change in that holder's stake, as a fraction.",
  args: z.object({ ticker, holder }),
  async run(answer, context) {
    const { ticker: symbol, holder: name } = context.args;
    expectNear(
      recordAt(answer, symbol),
      `${name} pctChange`,
      await stakeChange(context, symbol, name),
      CHANGE_TOLERANCE,
    );
    return PASSED;
  },
});

const largestChange = defineOp({
  name: "yfinance.check_holders_largest_pct_change",
  description: "The answer names the ticker in which the holder's stake grew most.",
  args: z.object({ tickers, holder }),
  async run(answer, context) {
    const { tickers: symbols, holder: name } = context.args;
    const changes = await Promise.all(symbols.map((symbol) => stakeChange(context, symbol, name)));
    const key = `company with largest positive increase in ${name}'s reported stake`;
    return expectLargestIncrease(answer, key, symbols, changes);
  },
});

const largestBlackrockChange = defineOp({
  name: "yfinance.check_largest_positive_increase",
  description: "Each ticker has the `pctChange` of BlackRock's stake, and the answer names the one that grew most.",
  args: z.object({ tickers }),
  async run(answer, context) {
    const symbols = context.args.tickers;
    const changes = await Promise.all(symbols.map((symbol) => stakeChange(context, symbol, "Blackrock Inc.")));
    for (const [index, symbol] of symbols.entries())
      expectNear(recordAt(answer, symbol), "pctChange", changes[index]!, CHANGE_TOLERANCE);
    return expectLargestIncrease(answer, "company with largest positive increase", symbols, changes);
  },
});

function commonHoldersOp<Share extends string>(name: string, key: string, share: Share): Op {
  const fraction = { [share]: z.number().min(0).max(1) } as Record<Share, z.ZodNumber>;
  return defineOp({
    name: `yfinance.${name}`,
    description: `\`${key}\` lists the institutions that hold more than \`${share}\` of every ticker.`,
    args: z.object({ tickers, ...fraction }) as z.ZodType<{ tickers: string[] } & Record<Share, number>>,
    async run(answer, context) {
      expectNames(key, textsAt(answer, key), await commonHolders(context, context.args.tickers, context.args[share]));
      return PASSED;
    },
  });
}

const amountTolerance = (amount: number): number => (amount === 0 ? 1 : Math.max(0.001 * Math.abs(amount), 1000));

const buyers = defineOp({
  name: "yfinance.check_percentage_change",
  description:
    "The answer lists the institutions whose stake grew by more than `minPctChange`, and adds up their value.",
  args: z.object({ ticker, minPctChange: z.number() }),
  async run(answer, context) {
    const { ticker: symbol, minPctChange: least } = context.args;
    const rows = (await institutions(context, symbol)).flatMap(({ organization: name, value, pctChange }) =>
      value !== undefined && pctChange !== undefined && pctChange > least ? [{ name, value, pctChange }] : [],
    );
    const key = "institutional holders";
    const entries = listAt(answer, key).map((entry) => ({ entry, name: textAt(entry, "institution") }));
    expectNames(
      key,
      entries.map(({ name }) => name),
      rows.map(({ name }) => name),
    );
    if (entries.length !== rows.length) wrong(`\`${key}\` should have ${rows.length} entries, not ${entries.length}.`);
    for (const list of [entries, rows])
      list.sort((a, b) => a.name.toLowerCase().localeCompare(b.name.toLowerCase(), "en"));
    for (const [index, { value, pctChange }] of rows.entries()) {
      expectNear(entries[index]!.entry, "value", value, amountTolerance(value));
      expectNear(entries[index]!.entry, "pctChange", pctChange, CHANGE_TOLERANCE);
    }
    const total = sum(rows.map(({ value }) => value));
    expectNear(answer, "aggregate market value", total, amountTolerance(total));
    return PASSED;
  },
});

const afterReport = defineOp({
  name: "yfinance.check_pct_values_with_durations",
  description: "The answer has the date of Vanguard's latest report, and the price changes 7 and 30 days after it.",
  args: z.object({ ticker }),
  async run(answer, context) {
    const symbol = context.args.ticker;
    const { day } = await latestReport(context, symbol, "Vanguard Group");
    expectReportDate(answer, day);
    for (const days of [30, 7]) {
      const percent = ((await growth(context, symbol, day, addDays(day, days))) - 1) * 100;
      expectNear(answer, `${days}-day percentage change`, toCents(percent), PRICE_CHANGE_TOLERANCE);
    }
    return PASSED;
  },
});

const revaluation = defineOp({
  name: "yfinance.check_institutional_holding_values",
  description: "The answer has the holder's reported value, its value at that day's close, and the gap between them.",
  args: z.object({ ticker, holder }),
  async run(answer, context) {
    const { ticker: symbol, holder: name } = context.args;
    const { day, position, value } = await latestReport(context, symbol, name);
    if (position === undefined || value === undefined) return notListed(name, symbol);
    expectReportDate(answer, day);
    const worth = position * (await closeOn(context, symbol, day)).close;
    const amounts = [
      ["originally reported value", value, 0.0005, 1],
      ["calculated market value", toCents(worth), 0.001, 0.015],
      ["absolute difference", toCents(Math.abs(value - worth)), 0.001, 0.015],
    ] as const;
    for (const [key, amount, share, least] of amounts)
      expectNear(answer, key, amount, Math.max(share * Math.max(amount, Math.abs(numberAt(answer, key))), least));
    return PASSED;
  },
});

export const holderOps: Op[] = [
  change,
  largestChange,
  largestBlackrockChange,
  commonHoldersOp("check_holders_with_min_pct_held", "companies", "min_pct_held"),
  commonHoldersOp("check_common_significant_holders", "holders", "threshold_pct_held"),
  buyers,
  afterReport,
  revaluation,
];
