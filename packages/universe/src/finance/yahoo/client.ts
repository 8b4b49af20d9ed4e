import { isAlidadeError, messageOf, z } from "@alidade/core";
import createYahooFinance from "yahoo-finance2/createYahooFinance";
import { getCrumbClear } from "yahoo-finance2/lib/getCrumb";
import fundamentalsTimeSeries from "yahoo-finance2/modules/fundamentalsTimeSeries";

import { exchange, type Network, outage, quoted, readJson, refusal, type ServiceReply } from "../../shared/http.js";
import { NoData, YAHOO } from "./service.js";

const quiet = (): void => undefined;
const YahooFinance = createYahooFinance({ modules: { fundamentalsTimeSeries } });

// The library keeps one session with Yahoo for the whole process: its cookies, and a token that it calls a crumb.
const yahoo = new YahooFinance({
  versionCheck: false,
  logger: { info: quiet, warn: quiet, error: quiet, debug: quiet, dir: quiet },
});

/** Yahoo explains a request that it cannot serve under the name of the API, such as `chart`. */
const explanation = z.record(z.string(), z.object({ error: z.object({ description: z.string() }) }));

async function failureOf(path: string, reply: ServiceReply): Promise<Error> {
  if (reply.status === 401) {
    await getCrumbClear(yahoo._opts.cookieJar!);
    return outage(YAHOO, "ended the session.");
  }
  if (![400, 404, 422].includes(reply.status) || !reply.text.startsWith("{")) return refusal(YAHOO, path, reply);
  return new NoData(Object.values(readJson(YAHOO, reply.text, explanation))[0]?.error.description);
}

/** Sends the library's requests through the runtime. It never sees a failed reply, which it would print. */
function fetchThrough(network: Network): typeof fetch {
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const base = network.env[YAHOO.variable]?.replace(/\/+$/, "") || url.origin;
    const reply = await exchange(network, YAHOO, base + url.pathname + url.search, init);
    const isSessionStep = init.redirect === "manual" && reply.status < 429;
    if (reply.status >= 300 && !isSessionStep) throw await failureOf(url.pathname, reply);
    return new Response(reply.text || null, reply);
  };
}

async function guarded<Reply>(network: Network, shape: z.ZodType<Reply>, call: Promise<unknown>): Promise<Reply> {
  try {
    return shape.parse(await call);
  } catch (cause) {
    network.signal.throwIfAborted();
    // Trials share the opening of the session, so `cause` may be why another trial was stopped.
    if (cause instanceof NoData || (isAlidadeError(cause) && cause.code === "service-failed")) throw cause;
    const detail = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw outage(YAHOO, `gave no usable reply: ${quoted(detail)}`, { cause });
  }
}

export interface YahooRequest<Reply> {
  url: string;
  query?: Record<string, string>;
  /** Sent as JSON, by POST. */
  body?: unknown;
  /** Whether the API answers without a session. */
  isOpen?: boolean;
  shape: z.ZodType<Reply>;
}

/** Yahoo's own JSON. The library's modules would rename its fields and refuse a reply for a field that we never read. */
export function request<Reply>(
  network: Network,
  { url, query, body, isOpen, shape }: YahooRequest<Reply>,
): Promise<Reply> {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const options = { fetch: fetchThrough(network), fetchOptions: body === undefined ? {} : post };
  return guarded(network, shape, yahoo._fetch(url, { ...query }, options, "json", !isOpen));
}

const periods = z.array(
  z.looseObject({ date: z.union([z.date(), z.number().transform((time) => new Date(time * 1000))]) }),
);

/** One entry for each period, with its figures under names such as `totalRevenue`. */
export function fundamentals(
  network: Network,
  symbol: string,
  module: string,
  type: string,
): Promise<z.infer<typeof periods>> {
  const options = { fetch: fetchThrough(network), validateResult: false } as const;
  return guarded(
    network,
    periods,
    yahoo.fundamentalsTimeSeries(symbol, { period1: "2016-12-31", module, type }, options),
  );
}
