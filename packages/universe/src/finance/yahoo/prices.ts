import { z } from "@alidade/core";

import { addDays, type Day } from "../../shared/days.js";
import type { Network } from "../../shared/http.js";
import { askYahoo } from "./ask.js";
import { symbolOf, YAHOO } from "./service.js";

export const INTERVALS = ["1m", "2m", "5m", "15m", "30m", "60m", "90m", "1h", "1d", "5d", "1wk", "1mo", "3mo"] as const;

export interface Bar {
  /** In milliseconds. A bar of a day or more starts at the exchange's midnight. */
  time: number;
  /** At the exchange. */
  day: Day;
  open: number | null;
  high: number | null;
  low: number | null;
  /** Adjusted for splits. */
  close: number;
  /** Adjusted for dividends too. */
  adjustedClose: number;
  volume: number;
  dividend: number;
  /** New shares for each old one, or 0. */
  split: number;
  /** Only funds have it. */
  capitalGain?: number;
}

const series = z.array(z.number().nullable()).default([]);
const payments = z.record(z.string(), z.object({ date: z.number(), amount: z.number() })).default({});
const splits = z.record(z.string(), z.object({ date: z.number(), numerator: z.number(), denominator: z.number() }));
const chart = z.object({
  meta: z.object({ exchangeTimezoneName: z.string(), instrumentType: z.string().nullish() }),
  timestamp: z.array(z.number()).default([]),
  events: z.object({ dividends: payments, capitalGains: payments, splits: splits.default({}) }).optional(),
  indicators: z.object({
    quote: z.tuple([z.object({ open: series, high: series, low: series, close: series, volume: series })]),
    adjclose: z.tuple([z.object({ adjclose: series })]).optional(),
  }),
});
type Chart = z.infer<typeof chart>;
const chartReply = z.object({ chart: z.object({ result: z.tuple([chart]) }) });

async function fetchChart(network: Network, ticker: string, query: Record<string, string>): Promise<Chart> {
  const url = `${YAHOO.url}/v8/finance/chart/${symbolOf(ticker)}`;
  return (await askYahoo(network, { url, query, isOpen: true, shape: chartReply })).chart.result[0];
}

interface Calendar {
  dayAt(seconds: number): Day;
  midnightOf(day: Day): number;
}

function calendarOf(timeZone: string): Calendar {
  // Swedish writes a time as ISO 8601 does.
  const clock = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  const offsetAt = (time: number): number => Date.parse(`${clock.format(time).replace(" ", "T")}Z`) - time;
  return {
    dayAt: (seconds) => clock.format(seconds * 1000).slice(0, 10),
    midnightOf: (day) => Date.parse(day) - offsetAt(Date.parse(day) - offsetAt(Date.parse(day))),
  };
}

/** The bars from `start` up to but not including `end`, oldest first. Days are the exchange's. */
export async function priceHistory(
  network: Network,
  ticker: string,
  { start, end, interval = "1d" }: { start: Day; end: Day; interval?: (typeof INTERVALS)[number] },
): Promise<Bar[]> {
  const { meta } = await fetchChart(network, ticker, { range: "1d", interval: "1d" });
  const calendar = calendarOf(meta.exchangeTimezoneName);
  const [period1, period2] = [start, end].map((day) => String(calendar.midnightOf(day) / 1000)) as [string, string];
  const query = { period1, period2, interval, includePrePost: "false", events: "div,splits,capitalGains" };
  const data = await fetchChart(network, ticker, query);
  const bars = barsOf(data, calendar, /[mh]$/.test(interval)).filter(({ day }) => day < end);
  addEvents(bars, data, calendar, end);
  return bars;
}

export function fullHistory(network: Network, ticker: string, today: Day): Promise<Bar[]> {
  // Yahoo serves at most a century of daily bars at once.
  return priceHistory(network, ticker, { start: addDays(today, -99 * 365), end: addDays(today, 2) });
}

function barsOf({ meta, timestamp, indicators }: Chart, calendar: Calendar, isIntraday: boolean): Bar[] {
  const [quote] = indicators.quote;
  const isFund = meta.instrumentType === "ETF" || meta.instrumentType === "MUTUALFUND";
  // While the market is open, today's bar may come twice. The later one is the newer.
  const bars = new Map<number, Bar>();
  for (const [index, seconds] of timestamp.entries()) {
    const close = quote.close[index];
    if (!close) continue;
    const day = calendar.dayAt(seconds);
    const time = isIntraday ? seconds * 1000 : calendar.midnightOf(day);
    bars.set(time, {
      time,
      day,
      open: quote.open[index] ?? null,
      high: quote.high[index] ?? null,
      low: quote.low[index] ?? null,
      close,
      adjustedClose: indicators.adjclose?.[0].adjclose[index] ?? close,
      volume: quote.volume[index] ?? 0,
      dividend: 0,
      split: 0,
      ...(isFund && { capitalGain: 0 }),
    });
  }
  return [...bars.values()];
}

/** Each event goes to the bar during which it happened. */
function addEvents(bars: Bar[], { events }: Chart, calendar: Calendar, end: Day): void {
  if (!events) return;
  const barAt = (seconds: number): Partial<Bar> =>
    (calendar.dayAt(seconds) < end && bars.findLast(({ time }) => time <= seconds * 1000)) || {};
  for (const [key, paid] of [
    ["dividend", events.dividends],
    ["capitalGain", events.capitalGains],
  ] as const)
    for (const { date, amount } of Object.values(paid)) {
      const bar = barAt(date);
      bar[key] = (bar[key] ?? 0) + amount;
    }
  for (const { date, numerator, denominator } of Object.values(events.splits))
    barAt(date).split = numerator / denominator;
}
