import type { Service } from "../../shared/http.js";

export const YAHOO: Service = {
  name: "Yahoo Finance",
  url: "https://query2.finance.yahoo.com",
  variable: "YAHOO_FINANCE_URL",
};

/** Yahoo works, but has nothing for the request: the ticker is unknown, say, or has no options. */
export class NoData extends Error {}

/** A ticker as a part of a path. */
export function symbolOf(ticker: string): string {
  const symbol = ticker.trim().toUpperCase();
  if (!/^[\w^][\w.=&-]{0,31}$/.test(symbol)) throw new NoData(`${JSON.stringify(ticker)} is not a ticker.`);
  return encodeURIComponent(symbol);
}
