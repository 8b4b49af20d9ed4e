import type { Isolation, Launch, Needs } from "@alidade/dsl/spec";
import type * as z from "zod";

import type { Variables } from "../environment.js";
import type { ToolResult } from "./tools.js";

export interface ToolContext {
  signal: AbortSignal;
  env: Variables;
  fetch: typeof fetch;
  /** One per session, for a server that keeps a connection or other state. */
  session: { state: Map<string, unknown>; onClose(close: () => void | Promise<void>): void };
}

export interface ToolDefinition<Input = unknown> {
  name: string;
  description: string;
  /** An object schema; no arguments by default. */
  input?: z.ZodType<Input>;
  readOnly?: boolean;
  /**
   * Text is sent as it is. Throw a plain error for a mistake that the model can mend, which becomes an error result,
   * and an `AlidadeError` for an outage, which is a fault of ours.
   */
  run(input: Input, context: ToolContext): string | ToolResult | Promise<string | ToolResult>;
}

/** A server that specs can use by name: tools that run in this process, or a preset launch. */
export type ServerDefinition = {
  name: string;
  description?: string;
  /** `shared` by default for in-process tools; inferred for a launch. */
  isolation?: Isolation;
  /** Seconds for one call. */
  timeout?: number;
  maxConcurrency?: number;
  /** How many trials may use it at once, for tools that start something heavy in each session. */
  maxTrials?: number;
  needs?: Pick<Needs, "variables" | "programs">;
  /**
   * Runs once, before the first model call, for a need that is neither a variable nor a program on PATH, such as a
   * service that must answer. Throw an `AlidadeError` that says how to meet it.
   */
  probe?(context: Omit<ToolContext, "session">): void | Promise<void>;
} & (
  | {
      /** A function defers heavy imports. */ tools:
        readonly ToolDefinition[] | (() => Promise<readonly ToolDefinition[]>);
    }
  | { launch: Launch }
);
