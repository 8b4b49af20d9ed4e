import { type CheckContext, textOf, z } from "@alidade/core";
import type { Needs } from "@alidade/dsl/spec";

import { outage, quoted, readJson, type Service, serviceUrl } from "../shared/http.js";

const SERVER = "playwright";
const WAIT_MS = 30_000;
/** A site's check for robots reloads the page, which ends a script that is waiting in it. */
const ATTEMPTS = 3;

export const NEEDS_BROWSER: Needs = { servers: [SERVER] };

export interface PageQuery {
  path: string;
  query: Record<string, string | number>;
  /** Selects the page's rows. */
  rows: string;
  /** Selects the price within a row. */
  price: string;
  /** How many of the rows to read. */
  count: number;
}

/** Runs in the page. Its result is encoded and marked, because the server wraps it in prose. */
const READ_PRICES = `async ({ rows, price, count, waitMs }) => {
  const status = performance.getEntriesByType("navigation")[0]?.responseStatus ?? 200;
  const read = () => [...document.querySelectorAll(rows)].slice(0, count).map((row) => {
    const copy = row.querySelector(price)?.cloneNode(true);
    copy?.querySelectorAll("s").forEach((struckOut) => struckOut.remove());
    return copy?.textContent.trim();
  }).filter(Boolean);
  const deadline = status >= 500 || status === 404 ? 0 : Date.now() + waitMs;
  while (read().length < count && Date.now() < deadline) await new Promise((done) => setTimeout(done, 100));
  return "found:" + encodeURIComponent(JSON.stringify({ status, prices: read() }));
}`;

const finding = z.object({ status: z.number(), prices: z.array(z.string()) });

/**
 * The prices that a page shows, without struck-out ones. It uses the `playwright` server, so the site sees the browser
 * that the agent had, and quotes the same currency.
 */
export async function readPrices(context: CheckContext, site: Service, page: PageQuery): Promise<string[]> {
  const { path, query, ...selectors } = page;
  const url = new URL(serviceUrl(site, context.env) + path);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, `${value}`);
  // Nothing that the agent did to its browser may reach the page that it is graded against.
  await context.callTool(SERVER, "browser_close", {});
  const opened = await context.callTool(SERVER, "browser_navigate", { url: url.href });
  let reply = textOf(opened.content);
  for (let attempt = 1; attempt <= ATTEMPTS && !opened.isError; attempt++) {
    // A check's call is made once for its arguments, so the address and the attempt are among them.
    const input = JSON.stringify({ ...selectors, waitMs: WAIT_MS, url, attempt });
    const read = await context.callTool(SERVER, "browser_evaluate", { function: `() => (${READ_PRICES})(${input})` });
    reply = textOf(read.content);
    const encoded = /found:(%7B[^"\s]*%7D)/.exec(reply)?.[1];
    if (!encoded) continue;
    const { status, prices } = readJson(site, decodeURIComponent(encoded), finding);
    if (prices.length === page.count) return prices;
    throw outage(site, `showed no price at ${url.href} (HTTP ${status}).`);
  }
  throw outage(site, `could not be read at ${url.href}: ${quoted(reply)}`);
}
