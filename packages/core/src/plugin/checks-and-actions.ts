import type { ActionSignature, LlmChoice, OpSignature } from "@alidade/dsl/spec";

import type { GenerateInput, Generation, Scope } from "../effects/scope.js";
import type { Variables } from "../environment.js";
import type { ToolResult } from "../mcp/tools.js";

/** What checks and actions know of their trial. Every function may be destructured. */
export interface TrialContext {
  signal: AbortSignal;
  /** The spec's variables, with those that prepare actions handed back. */
  env: Variables;
  /** Only those that prepare actions handed back. */
  prepared: Readonly<Record<string, string>>;
  task: { id: string; category: string; question: string; directory: string };
  /** The trial's own folder, `{{trial.dir}}`, created at first use and removed after cleanup. */
  trialDirectory: () => string;
  /** Calls a tool of a server that `needs` names. A server's fault throws; the tool's own error is a result. */
  callTool: (server: string, tool: string, args: Record<string, unknown>) => Promise<ToolResult>;
}

/** Whatever an op learns from outside must come through these, so that it is recorded and replayed. */
export interface CheckContext extends TrialContext {
  lookUp: Scope["lookUp"];
  now: () => Promise<Date>;
  generate: (llm: LlmChoice, input: GenerateInput) => Promise<Generation>;
  /** The llm that the user chose for judges, if any. */
  judge: LlmChoice | undefined;
}

export type Op<Expected = unknown, Args = unknown> = OpSignature<Expected, Args, CheckContext>;

/** Actions change the world, so a replay runs none. */
export interface ActionContext extends TrialContext {
  fetch: typeof fetch;
}

export interface PrepareContext extends ActionContext {
  /** Commits a cleanup to the journal. It runs once after the task's own, even after a crash. Call it before acting. */
  undoWith: (cleanup: string, args: Record<string, unknown>) => Promise<void>;
}

export interface PrepareDefinition<Args = unknown> extends ActionSignature<Args> {
  /** Variables that it hands back reach this trial's servers, checks and cleanups. */
  run(args: Args, context: PrepareContext): Promise<{ variables?: Record<string, string> } | undefined | void>;
}

/** The agent's call that a cleanup undoes. */
export interface Trigger {
  server: string;
  tool: string;
  arguments: Record<string, unknown>;
  /** When the call was about to be sent. */
  startedAt: Date;
  /** Absent when the process died or the call timed out, so that nobody knows whether it ran. */
  result?: ToolResult | undefined;
}

export interface CleanupDefinition<Args = unknown> extends ActionSignature<Args> {
  /** Whether it can tell by itself what a call with no result did. Otherwise such a call is only reported. */
  verifiesTrigger?: boolean;
  /** For a server that reports a failure as an ordinary result. A call that failed triggers nothing. */
  isFailure?(result: ToolResult): boolean;
  /** It may run twice after a crash. It may return a sentence on what it did, or why it left something. */
  run(args: Args, context: ActionContext & { trigger: Trigger | undefined }): Promise<string | undefined | void>;
}
