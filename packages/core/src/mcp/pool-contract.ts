import type { Isolation, ServerDeclaration } from "@alidade/dsl/spec";

import type { Variables } from "../environment.js";
import type { ServerDefinition } from "./server-definition.js";
import type { ServerTool, ToolResult } from "./tools.js";

/** A server that a run uses. At least one of `declaration` and `definition` is set. */
export interface ServerPlan {
  name: string;
  declaration?: ServerDeclaration | undefined;
  /** The plugin's server, when the name or the declaration's `preset` picks one. */
  definition?: ServerDefinition | undefined;
  /** Set when a use says `transport: sse`; empty means `MCP_GATEWAY_ADDRESS`. */
  gateway?: string | undefined;
  /** The spec's folder. */
  directory: string;
  /** The spec's variables. */
  env: Variables;
  /** Every tool that some trial may call; undefined means all. */
  exposedTools?: readonly string[] | undefined;
  /** Whether a task that uses it has a prepare or a cleanup. */
  hasActions: boolean;
}

export interface ServerProfile {
  version: string;
  protocol: string;
  tools: readonly ServerTool[];
  toolsHash: string;
}

export interface TrialPlace {
  /** Creates the trial's folder at first use. */
  directory(): string;
  /** The spec's variables, with those that prepare actions have handed back so far. */
  variables(): Variables;
  notice(code: string, message: string): void;
  /** Stops the trial's clock while it waits on us. */
  waiting<T>(wait: Promise<T>): Promise<T>;
}

/** One trial's use of one server. It connects at first use. */
export interface ServerSession {
  /** The same array for as long as the list is unchanged. */
  listTools(signal: AbortSignal): Promise<readonly ServerTool[]>;
  /** Throws an `AlidadeError` when the server is at fault: `server-failed`, `tool-timeout`. It never repeats a call that may have run. */
  callTool(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult>;
  close(): Promise<void>;
}

export interface ServerHandle {
  isolation: Isolation;
  /** Whether `exclusive` was the last resort, not a stated choice. */
  inferred: boolean;
  /** The same in every process for the same server. The runner locks it when the isolation is `exclusive`. */
  lockKey: string;
  /** Absent when it cannot start before a prepare action has set its variables. */
  profile?: ServerProfile | undefined;
  /** The most trials that should have it open at once, when each costs a process. The runner holds to it. */
  maxTrials?: number | undefined;
  /** Call it once the trial holds its locks: a server may start at once, ahead of the first call. */
  open(trial: TrialPlace): ServerSession;
  /** Ends every process and session that is left. */
  close(): Promise<void>;
}

export interface ServerPoolOptions {
  fetch: typeof fetch;
  /** Tokens from a browser sign-in are kept under `.alidade` in this folder. */
  cwd: string;
  /** Told of each OAuth token before it is used, so that it can be redacted. */
  onSecret?: ((name: string, value: string) => void) | undefined;
  /** Shows a sign-in page's address to a person. Without it, only stored tokens are used. */
  showUrl?: ((url: string) => void | Promise<void>) | undefined;
}

export interface ServerPool {
  /** Starts the server once to see that it works and what it offers. A failure throws an `AlidadeError`. */
  start(plan: ServerPlan, options: { signal: AbortSignal; notice: TrialPlace["notice"] }): Promise<ServerHandle>;
}
