import { z } from "@alidade/core";

import { type Day, utcDay } from "../../shared/days.js";
import type { Network } from "../../shared/http.js";
import { askYahoo } from "./ask.js";
import { NoData, symbolOf, YAHOO } from "./service.js";

const amount = z.number().nullable().default(null);
const contract = z.object({
  contractSymbol: z.string(),
  /** In seconds. */
  lastTradeDate: amount,
  strike: z.number(),
  lastPrice: amount,
  bid: amount,
  ask: amount,
  change: amount,
  percentChange: amount,
  volume: amount,
  openInterest: amount,
  impliedVolatility: amount,
  inTheMoney: z.boolean(),
  contractSize: z.string().nullable().default(null),
  currency: z.string().nullable().default(null),
});
export type Contract = z.infer<typeof contract>;

const contracts = z.array(contract).default([]);
const chain = z.object({
  expirationDates: z.array(z.number()).default([]),
  options: z.array(z.object({ calls: contracts, puts: contracts })).default([]),
});
const shape = z.object({ optionChain: z.object({ result: z.array(chain) }) });

async function fetchChain(
  network: Network,
  ticker: string,
  query: Record<string, string>,
): Promise<z.infer<typeof chain>> {
  const url = `${YAHOO.url}/v7/finance/options/${symbolOf(ticker)}`;
  const [result] = (await askYahoo(network, { url, query, shape })).optionChain.result;
  if (!result?.expirationDates.length) throw new NoData(`There are no options on ${ticker}.`);
  return result;
}

const expiriesOf = ({ expirationDates }: z.infer<typeof chain>): Day[] =>
  expirationDates.map((seconds) => utcDay(seconds * 1000)).sort();

/** Earliest first; never empty. */
export async function expiries(network: Network, ticker: string): Promise<Day[]> {
  return expiriesOf(await fetchChain(network, ticker, {}));
}

export async function optionChain(
  network: Network,
  ticker: string,
  expiry: Day,
  side: "calls" | "puts",
): Promise<Contract[]> {
  const result = await fetchChain(network, ticker, { date: String(Date.parse(expiry) / 1000) });
  const days = expiriesOf(result);
  if (!days.includes(expiry))
    throw new NoData(`No option on ${ticker} expires on ${expiry}. They expire on ${days.join(", ")}.`);
  return result.options[0]?.[side] ?? [];
}
