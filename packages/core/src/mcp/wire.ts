import type { Transport } from "@modelcontextprotocol/client";

import type { Call } from "./connection.js";

export interface ToolCallParams {
  name: string;
  arguments: Record<string, unknown>;
}

export type CallReply = { result: Record<string, unknown> } | { error: Record<string, unknown> };

/** One way to talk to a server. `modern` is the stateless protocol of 2026-07-28; `legacy` starts with `initialize`. */
export interface Dialect {
  era: "legacy" | "modern";
  transport: "stdio" | "http" | "sse";
}

/** What lies under a client: a process, or a remote server. */
export interface Wire {
  /** In the order in which to try them. */
  readonly dialects: readonly Dialect[];
  /** A new transport for one handshake. Closing it leaves the wire up for the next. */
  transport(dialect: Dialect): Transport;
  /** A cheaper way than the client's to call a tool, for the legacy era. */
  callDirectly?(params: ToolCallParams, call: Call): Promise<CallReply>;
  /** Why `error` happened, in words that can follow a colon. */
  explain(error: unknown): string;
  /** Whether a new attempt to connect may get past `error`. */
  mayPass?(error: unknown): boolean;
  /** Whether the server's command is not installed. */
  isMissing?(): boolean;
  close(): Promise<void>;
}

/** The `data` of an error reply that a wire makes up when a reply's stream ends early. No server can send this value. */
export const STREAM_CUT = Object.freeze({});
