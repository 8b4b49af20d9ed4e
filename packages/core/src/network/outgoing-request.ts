export interface OutgoingRequest {
  url: URL;
  method: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: string | Uint8Array | null;
  signal: AbortSignal | undefined;
  redirect: Request["redirect"];
}

const STREAMED = { duplex: "half" } as const;
const DEFAULT_HEADERS = { accept: "*/*", "accept-encoding": "gzip, deflate, br", "user-agent": "alidade" };

// Services name their key headers freely (x-api-key, api-key, x-goog-api-key), so only these follow to another origin.
const HARMLESS_HEADER = /^(?:accept(?:-encoding|-language)?|content-(?:type|encoding|language)|range|user-agent)$/;

export async function readRequest(input: string | URL | Request, init: RequestInit): Promise<OutgoingRequest> {
  const { body = null } = init;
  if (input instanceof Request || (body !== null && typeof body !== "string")) {
    // Request knows how to encode forms, blobs and streams.
    const request = new Request(input, { ...STREAMED, ...init });
    const bytes = request.body ? new Uint8Array(await request.arrayBuffer()) : null;
    const signal = init.signal ?? (input instanceof Request ? input.signal : undefined);
    return describe(request.url, request, bytes, signal);
  }
  const request = describe(input, init, body, init.signal ?? undefined);
  if (body !== null) request.headers["content-type"] ??= "text/plain;charset=UTF-8";
  return request;
}

function describe(
  url: string | URL,
  { method = "GET", headers, redirect = "follow" }: Pick<RequestInit, "method" | "headers" | "redirect">,
  body: OutgoingRequest["body"],
  signal: AbortSignal | undefined,
): OutgoingRequest {
  const fields: Record<string, string> = { ...DEFAULT_HEADERS };
  const isPlain = !headers || !(Symbol.iterator in headers);
  for (const [name, value] of isPlain ? Object.entries(headers ?? {}) : new Headers(headers)) {
    fields[name.toLowerCase()] = String(value).trim();
  }
  return { url: httpUrl(url), method: method.toUpperCase(), headers: fields, body, signal, redirect };
}

function httpUrl(text: string | URL, base?: URL): URL {
  const url = new URL(text, base);
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new TypeError(`fetch failed: only http and https URLs can be fetched, not ${url.protocol}`);
  }
  if (url.username || url.password) {
    throw new TypeError("fetch failed: a URL cannot hold credentials; send them in an Authorization header");
  }
  url.hash = "";
  return url;
}

/** The request that follows a redirect. */
export function redirect(request: OutgoingRequest, status: number, location: string): OutgoingRequest {
  const url = httpUrl(location, request.url);
  const becomesGet = status === 303 ? request.method !== "HEAD" : status <= 302 && request.method === "POST";
  const headers = Object.entries(request.headers).filter(
    ([name]) =>
      (url.origin === request.url.origin || HARMLESS_HEADER.test(name)) && !(becomesGet && name.startsWith("content-")),
  );
  return { ...request, url, headers: Object.fromEntries(headers), ...(becomesGet && { method: "GET", body: null }) };
}
