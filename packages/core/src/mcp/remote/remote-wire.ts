import { unescape } from "node:querystring";

import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";

import { messageOf } from "../../errors.js";
import { TurnedAway } from "../connection.js";
import type { RemoteLaunch } from "../launch.js";
import { atMost } from "../../concurrency/timers.js";
import { retryAfterOf } from "../../network/failures.js";
import { excerpt } from "../../text.js";
import { type Dialect, STREAM_CUT, type Wire } from "../wire.js";
import { quotingIntegers, unquotingIntegers } from "./big-integers.js";

const LONGEST_WAIT_MS = 60_000;
const GOODBYE_MS = 2000;
const MESSAGE_LENGTH = 500;

const SSE: Dialect = { era: "legacy", transport: "sse" };
/** The specification has a client fall back to SSE when a URL refuses streamable HTTP. */
const HTTP: Dialect[] = [{ era: "legacy", transport: "http" }, { era: "modern", transport: "http" }, SSE];

/** The user and password in a launch's URL, as a header carries them. */
export function basicCredentials(launch: RemoteLaunch): string | undefined {
  const { username, password } = new URL(launch.url);
  return username || password ? Buffer.from(unescape(`${username}:${password}`)).toString("base64") : undefined;
}

export function openRemoteWire(launch: RemoteLaunch, fetch: typeof globalThis.fetch): Wire {
  const url = new URL(launch.url);
  const headers = new Headers(launch.headers);
  const credentials = basicCredentials(launch);
  if (credentials && !headers.has("authorization")) headers.set("authorization", `Basic ${credentials}`);
  url.username = url.password = "";
  let current: Transport | undefined;
  return {
    dialects: launch.transport === "sse" ? [SSE] : HTTP,
    transport({ transport }) {
      const options = {
        requestInit: { headers },
        fetch: noticingRefusals(unquotingIntegers(fetch), transport === "sse"),
      };
      current = transport === "sse" ? sseTransport(url, options) : new HttpTransport(url, options);
      return quotingIntegers(current);
    },
    explain: (error) => `${url.origin}${url.pathname}: ${describe(error)}`,
    mayPass: (error) =>
      error instanceof TurnedAway ||
      error instanceof TypeError ||
      (error instanceof SdkHttpError && error.status >= 500) ||
      (error instanceof SseError && (error.code ?? 500) >= 500),
    async close() {
      if (current instanceof HttpTransport) await atMost(GOODBYE_MS, current.terminateSession());
      await current?.close();
    },
  };
}

/** Fails a request whose reply stream ends for good. The SDK alone would wait out the timeout. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!("method" in message && "id" in message) || options?.onRequestStreamEnd) return super.send(message, options);
    const error = { code: INTERNAL_ERROR, message: "the connection ended before the reply", data: STREAM_CUT };
    const reply: JSONRPCMessage = { jsonrpc: "2.0", id: message.id, error };
    // The stream also ends after a real reply, and then the client ignores this second one.
    return super.send(message, { ...options, onRequestStreamEnd: () => this.onmessage?.(reply) });
  }
}

/** An SSE session lives and dies with its stream. Left alone, the SDK would reconnect to one that had no handshake. */
function sseTransport(...parameters: ConstructorParameters<typeof SSEClientTransport>): Transport {
  const transport = new SSEClientTransport(...parameters);
  // The event source schedules its reconnection after it reports, so closing must come later to cancel that.
  transport.onerror = (error) => void (error instanceof SseError && queueMicrotask(() => void transport.close()));
  return transport;
}

/** Throws `TurnedAway` for the statuses that mean a request was not run. */
function noticingRefusals(fetch: typeof globalThis.fetch, isSse: boolean): typeof globalThis.fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (response.ok || init?.method !== "POST") return response;
    const { status } = response;
    const hasSession = isSse || new Headers(init.headers).has("mcp-session-id");
    // The specification asks for 404 when a session is gone; servers built on the SDKs' examples send 400.
    const isExpired = hasSession && (status === 404 || (status === 400 && !(await isCallError(response))));
    if (status !== 429 && !isExpired) return response;
    await response.body?.cancel();
    throw new TurnedAway(isExpired ? "session-expired" : "busy", status, retryAfterMs(response));
  };
}

async function isCallError(response: Response): Promise<boolean> {
  return /"code"\s*:\s*-3260[12]\b/.test(await response.clone().text());
}

function retryAfterMs(response: Response): number | undefined {
  const ms = retryAfterOf(response.headers);
  return ms && Math.min(ms, LONGEST_WAIT_MS);
}

function describe(error: unknown): string {
  if (error instanceof SdkHttpError) {
    const text = error.message.replace("Error POSTing to endpoint:", "");
    return `HTTP ${error.status} ${excerpt(text, MESSAGE_LENGTH)}`.trim();
  }
  // `fetch` says only "fetch failed", and keeps the reason in `cause`.
  return (error instanceof TypeError && error.cause ? messageOf(error.cause) : "") || messageOf(error);
}
