import { createRequire } from "node:module";

import type * as Undici from "undici";

import type { Variables } from "../environment.js";
import { Exchange } from "./exchange.js";
import { LeanResponse } from "./lean-response.js";
import { isLoopback } from "./loopback.js";
import { type OutgoingRequest, readRequest, redirect } from "./outgoing-request.js";

const MAX_REDIRECTS = 20;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

// Zero turns off undici's 300 s limits: a model may think for longer than that.
const CONNECTION_OPTIONS = { headersTimeout: 0, bodyTimeout: 0 };

const load = createRequire(import.meta.url);

// This loads in a third of the time of all of undici, which only a proxy needs.
const Agent = load("undici/lib/dispatcher/agent.js") as typeof Undici.Agent;

export class HttpClient {
  readonly #direct = new Agent(CONNECTION_OPTIONS);
  #remote: Undici.Dispatcher | undefined;

  constructor(private readonly env: Variables) {}

  async fetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
    let request = await readRequest(input, init);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const exchange = this.#send(request);
      const head = await exchange.head;
      const { location } = head.headers;
      if (!REDIRECT_STATUSES.has(head.status) || typeof location !== "string" || request.redirect === "manual") {
        return new LeanResponse(head, exchange, request, redirects > 0) as unknown as Response;
      }
      exchange.cancel();
      if (request.redirect === "error") throw new TypeError("fetch failed: unexpected redirect");
      request = redirect(request, head.status, location);
    }
    throw new TypeError(`fetch failed: more than ${MAX_REDIRECTS} redirects`);
  }

  async close(): Promise<void> {
    await Promise.all([this.#direct.destroy(), this.#remote?.destroy()]);
  }

  #send({ url, method, headers, body, signal }: OutgoingRequest): Exchange {
    signal?.throwIfAborted();
    // A proxy's loopback is not ours.
    const dispatcher = isLoopback(url.hostname) ? this.#direct : (this.#remote ??= remoteDispatcher(this.env));
    const exchange = new Exchange(signal);
    dispatcher.dispatch({ origin: url.origin, path: url.pathname + url.search, method, headers, body }, exchange);
    return exchange;
  }
}

function remoteDispatcher(env: Variables): Undici.Dispatcher {
  // Empty strings keep undici from falling back on process.env.
  const read = (name: string): string => env[name.toLowerCase()] || env[name] || "";
  const proxy = (name: string): string => {
    const url = read(name).replace(/^(?!\w+:\/\/)(?=.)/, "http://");
    if (url && !URL.canParse(url)) throw new Error(`the proxy in ${name} is not a URL`);
    return url;
  };
  const proxies = { httpProxy: proxy("HTTP_PROXY"), httpsProxy: proxy("HTTPS_PROXY"), noProxy: read("NO_PROXY") };
  if (!proxies.httpProxy && !proxies.httpsProxy) return new Agent(CONNECTION_OPTIONS);
  const { EnvHttpProxyAgent } = load("undici") as typeof Undici;
  return new EnvHttpProxyAgent({ ...CONNECTION_OPTIONS, ...proxies, proxyTunnel: false });
}
