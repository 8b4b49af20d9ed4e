import { AlidadeError, type CheckContext } from "@alidade/core";

import { addDays, type Day, utcDay } from "../../shared/days.js";
import type { Network } from "../../shared/http.js";
import { type Contract, expiries, optionChain } from "../yahoo/options.js";
import { type Bar, fullHistory, priceHistory } from "../yahoo/prices.js";
import { NoData, YAHOO } from "../yahoo/service.js";
import { type Statement, statements } from "../yahoo/statements.js";
import { holders, type Holding } from "../yahoo/summary.js";

/** No exchange closes for longer. */
const LONGEST_CLOSURE_DAYS = 10;

/** Ends the check as `errored`: with no right answer to compare, the agent is not at fault. */
export function cannotGrade(reason: string): never {
  throw new AlidadeError("no-data", reason);
}

/** That Yahoo has nothing is an outcome like any other, so it is recorded and not tried again. */
async function lookUpData<T>(
  { env, lookUp }: CheckContext,
  request: Record<string, string>,
  load: (network: Network) => Promise<T>,
  whenMissing: (reason: string) => T = cannotGrade,
): Promise<T> {
  const outcome = await lookUp<{ data: T } | { missing: string }>(YAHOO.name, request, async (tools) => {
    try {
      return { data: await load({ ...tools, env }) };
    } catch (error) {
      if (error instanceof NoData) return { missing: error.message };
      throw error;
    }
  });
  return "data" in outcome
    ? outcome.data
    : whenMissing(`${YAHOO.name} has no data for ${request.ticker}: ${outcome.missing}`);
}

export const today = async ({ now }: CheckContext): Promise<Day> => utcDay(await now());

export type Close = Pick<Bar, "day" | "close" | "adjustedClose">;

/** The daily closes of the `days` calendar days before `last`, and of `last` itself, oldest first. */
export async function closesUpTo(context: CheckContext, ticker: string, last: Day, days: number): Promise<Close[]> {
  if (last > (await today(context)))
    cannotGrade(`The check needs the close of ${ticker} on ${last}, which is still ahead.`);
  const range = { start: addDays(last, -days), end: addDays(last, 1) };
  const closes = await lookUpData(context, { data: "closes", ticker, ...range }, async (network) =>
    (await priceHistory(network, ticker, range)).map(({ day, close, adjustedClose }) => ({
      day,
      close,
      adjustedClose,
    })),
  );
  return closes.length > 0 ? closes : cannotGrade(`${ticker} has no close from ${range.start} to ${last}.`);
}

/** The last close on or before `day`. */
export async function closeOn(context: CheckContext, ticker: string, day: Day): Promise<Close> {
  return (await closesUpTo(context, ticker, day, LONGEST_CLOSURE_DAYS)).at(-1)!;
}

/** What one unit invested at the close of `from` is worth at the close of `to`, with dividends reinvested. */
export async function growth(context: CheckContext, ticker: string, from: Day, to: Day): Promise<number> {
  const [bought, sold] = await Promise.all([closeOn(context, ticker, from), closeOn(context, ticker, to)]);
  return sold.adjustedClose / bought.adjustedClose;
}

export function incomeStatements(
  context: CheckContext,
  ticker: string,
  period: "annual" | "quarterly",
  whenMissing?: (reason: string) => never,
): Promise<[Statement, ...Statement[]]> {
  const load = (network: Network): ReturnType<typeof statements> => statements(network, ticker, "financials", period);
  return lookUpData(context, { data: "income", ticker, period }, load, whenMissing);
}

export function institutions(context: CheckContext, ticker: string): Promise<Holding[]> {
  return lookUpData(context, { data: "holders", ticker }, (network) => holders(network, ticker, "institution"));
}

export async function dividendDays(
  context: CheckContext,
  ticker: string,
  whenMissing: (reason: string) => never,
): Promise<Day[]> {
  const last = await today(context);
  const load = async (network: Network): Promise<Day[]> =>
    (await fullHistory(network, ticker, last)).filter(({ dividend }) => dividend > 0).map(({ day }) => day);
  return lookUpData(context, { data: "dividends", ticker }, load, whenMissing);
}

export function nearestCalls(context: CheckContext, ticker: string): Promise<{ expiry: Day; calls: Contract[] }> {
  return lookUpData(context, { data: "calls", ticker }, async (network) => {
    const expiry = (await expiries(network, ticker))[0]!;
    return { expiry, calls: await optionChain(network, ticker, expiry, "calls") };
  });
}
