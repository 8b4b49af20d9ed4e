import type { Variables } from "../environment.js";
import type { TrialPlace } from "./pool-contract.js";
import type { ServerTool, ToolResult } from "./tools.js";

export type Notice = TrialPlace["notice"];

/** One call's view of its deadline. */
export interface Call {
  /** Aborts when the caller gives up or the time is over. */
  readonly signal: AbortSignal;
  /** Says that the server is still working, which restarts the timeout. */
  readonly extend: () => void;
  /** Set it to hear of a cancellation without the cost of making `signal`. */
  onCancel?: (reason: Error) => void;
}

/** One process, remote session or set of in-process tools, ready for calls. */
export interface Connection {
  readonly version: string;
  readonly protocol: string;
  /** Why it takes no more calls, once that is so. */
  readonly failure: Error | undefined;
  /** The same array until the server says that the list changed. */
  listTools(): Promise<readonly ServerTool[]>;
  callTool(name: string, args: Record<string, unknown>, call: Call, env: () => Variables): Promise<ToolResult>;
  close(): Promise<void>;
}

/** The server turned a request away without running it, so it is safe to send again. */
export class TurnedAway extends Error {
  constructor(
    readonly why: "session-expired" | "busy",
    status: number,
    readonly retryAfterMs?: number,
  ) {
    super(`${why === "busy" ? "it takes no more requests for now" : "it does not know the session"} (HTTP ${status})`);
  }
}
