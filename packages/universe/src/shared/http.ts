import { AlidadeError, excerpt, retryAfterOf, type Variables, whyUnreachable, z } from "@alidade/core";

const TIME_LIMIT_MS = 60_000;

/** An outside service. `variable` names the variable that replaces its base URL. */
export interface Service {
  name: string;
  url: string;
  variable: string;
}

/** A tool's context, an action's, or a look-up's tools with `env` added. */
export interface Network {
  env: Variables;
  fetch: typeof fetch;
  signal: AbortSignal;
  /** For one request. */
  timeLimitMs?: number;
}

export interface ServiceRequest {
  /** Follows the base URL. Encode what users wrote. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  method?: string;
  /** Sent as JSON. */
  body?: unknown;
  /** Credentials go here: headers are never recorded. */
  headers?: Record<string, string>;
  /** The statuses, besides 2xx, that the caller handles. */
  allow?: readonly number[];
}

export interface JsonRequest<Reply> extends ServiceRequest {
  shape: z.ZodType<Reply>;
}

export interface ServiceReply {
  status: number;
  headers: Headers;
  text: string;
}

export function serviceUrl(service: Service, env: Variables): string {
  return (env[service.variable] || service.url).replace(/\/+$/, "");
}

/** As much of a service's words as a message takes. */
export const quoted = (text: string): string => excerpt(text, 200);

/** A failure that is not the answer's fault. Within a look-up, it is tried again unless `retryable` is false. */
export function outage(
  service: Pick<Service, "name">,
  what: string,
  details: { cause?: unknown; retryable?: boolean; retryAfterMs?: number | undefined } = {},
): AlidadeError {
  return new AlidadeError("service-failed", `${service.name} ${what}`, { retryable: true, ...details });
}

/** One request. No connection, or a status that is neither 2xx nor allowed, is an outage. */
export async function send(network: Network, service: Service, request: ServiceRequest): Promise<ServiceReply> {
  const { path, query = {}, method = "GET", body } = request;
  const address = serviceUrl(service, network.env) + path;
  if (!URL.canParse(address))
    throw outage(service, `has no address: ${service.variable} is not a URL.`, { retryable: false });
  const url = new URL(address);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
  const headers = {
    "user-agent": "alidade",
    ...(body !== undefined && { "content-type": "application/json" }),
    ...request.headers,
  };
  const content = body === undefined ? {} : { body: JSON.stringify(body) };
  const reply = await exchange(network, service, url, { method, headers, ...content });
  if ((reply.status >= 200 && reply.status < 300) || request.allow?.includes(reply.status)) return reply;
  throw refusal(service, path, reply);
}

/** The outage that a failed reply stands for. */
export function refusal(service: Service, path: string, { status, headers, text }: ServiceReply): AlidadeError {
  const retryAfterMs = retryAfterOf(headers) || undefined;
  const detail = quoted(text);
  return outage(service, `answered ${path} with HTTP ${status}${detail ? `: ${detail}` : "."}`, {
    retryable: status >= 500 || status === 408 || status === 429 || retryAfterMs !== undefined,
    retryAfterMs,
  });
}

/** A whole reply of any status, within the time limit. */
export async function exchange(
  network: Network,
  service: Service,
  url: URL | string,
  init: RequestInit,
): Promise<ServiceReply> {
  const { timeLimitMs = TIME_LIMIT_MS } = network;
  const timeLimit = new AbortController();
  const timer = setTimeout(() => timeLimit.abort(new Error(`no reply in ${timeLimitMs / 1000} s`)), timeLimitMs);
  try {
    const signal = AbortSignal.any([network.signal, timeLimit.signal]);
    const response = await network.fetch(url, { ...init, signal });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } catch (cause) {
    network.signal.throwIfAborted();
    throw outage(service, `could not be reached: ${whyUnreachable(cause)}.`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

/** Reads a service's JSON. Text that is not JSON, or has another shape, is an outage. */
export function readJson<Reply>(service: Pick<Service, "name">, text: string, shape: z.ZodType<Reply>): Reply {
  try {
    return shape.parse(JSON.parse(text));
  } catch (cause) {
    const detail = cause instanceof z.ZodError ? z.prettifyError(cause) : text;
    throw outage(service, `sent a reply that cannot be read: ${quoted(detail)}`, { cause });
  }
}

/** The reply's JSON, or `null` for a status in `allow`, such as 404. */
export function fetchJson<Reply>(
  network: Network,
  service: Service,
  request: JsonRequest<Reply> & { allow?: never },
): Promise<Reply>;
export function fetchJson<Reply>(
  network: Network,
  service: Service,
  request: JsonRequest<Reply>,
): Promise<Reply | null>;
export async function fetchJson<Reply>(
  network: Network,
  service: Service,
  request: JsonRequest<Reply>,
): Promise<Reply | null> {
  const { status, text } = await send(network, service, request);
  return request.allow?.includes(status) ? null : readJson(service, text, request.shape);
}
