import type { ErrorRecord } from "../errors.js";
import type { ServerTool, ToolResult } from "../mcp/tools.js";
import type { Message, ModelReply, ModelRequest, ToolSchema } from "../model/messages.js";
import type { Provenance, RunHeader, RunStatus, TrialIdentity, TrialResult } from "./results.js";

/** A model request, with each message stored once. */
export interface StoredRequest extends Pick<ModelRequest, "toolChoice" | "responseSchema"> {
  /** The `call` of this try whose messages, followed by its reply, open this conversation. */
  after?: number;
  /** The messages that follow those. */
  messages: readonly Message[];
  /** The `hash` of a `toolset` event. */
  tools?: string;
}

/** A failed effect, with what a replay needs in order to fail in the same way. */
export type EffectError = ErrorRecord & { stop?: string };

/** `at` is when the effect ended, and `ms` how long it took. */
interface Effect {
  /** A hash of the redacted request. With `path`, it finds the effect again on replay. */
  key: string;
  ms: number;
  /** Served from a journal or a recording, so nothing was paid for it. */
  replayed?: true;
  error?: EffectError;
}

export type RunEventBody =
  /** A resume repeats it, with the new `planned`. */
  | { type: "run.start"; header: RunHeader; provenance: Provenance }
  | { type: "run.end"; status: RunStatus; error?: ErrorRecord }
  /** Written before the first event that names the hash. Workers may each write the same one. */
  | { type: "toolset"; hash: string; tools: readonly (ToolSchema | ServerTool)[] }
  | { type: "notice"; code: string; message: string };

export type TrialEventBody =
  /** Opens a try. A retried trial has several; readers show the last, and its result replaces any earlier one. */
  | { type: "trial.start"; identity: TrialIdentity; question: string; directory: string }
  | { type: "trial.end"; result: TrialResult }
  /** `path` is the span's own. */
  | { type: "span.start"; kind: string; name: string }
  | { type: "span.end"; ms: number; error?: ErrorRecord }
  | (Effect & {
      type: "model";
      /** Counts from 0 in each try. */
      call: number;
      llm: string;
      provider: string;
      model: string;
      request: StoredRequest;
      reply?: ModelReply;
      cost: number | null;
    })
  /** Committed before a call that may write. The `tool` event with the same `call` tells how it went. */
  | { type: "tool.intent"; call: number; server: string; tool: string; arguments: Record<string, unknown> }
  | (Effect & {
      type: "tool";
      call: number;
      server: string;
      tool: string;
      arguments: Record<string, unknown>;
      result?: ToolResult;
      /** The runtime answered it itself. */
      local?: true;
    })
  | (Effect & { type: "tools.list"; server: string; toolset?: string })
  | (Effect & { type: "lookup"; name: string; request: unknown; value?: unknown })
  | { type: "retry"; attempt: number; waitMs: number; error: ErrorRecord }
  | { type: "prepare.start"; name: string }
  | { type: "prepare.end"; name: string; variables: Record<string, string> }
  | { type: "cleanup.intent"; name: string; args: Record<string, unknown> }
  | { type: "cleanup"; name: string; outcome?: string; error?: ErrorRecord }
  /** Every cleanup of this try has run. */
  | { type: "cleanup.end" }
  | { type: "notice"; code: string; message: string };

/** `at` is in milliseconds since 1970. Spans under the path `checks` belong to grading, and `cleanup` to cleanups. */
export type JournalEvent =
  | (RunEventBody & { at: number; trial?: undefined; path?: undefined })
  | (TrialEventBody & { at: number; trial: string; path: string });

/** A piece of a streamed reply. Listeners get it, but it is not stored. */
export interface TextEvent {
  type: "text";
  at: number;
  trial: string;
  path: string;
  text: string;
}

/** What listeners get, already redacted. */
export type RunEvent = (JournalEvent | TextEvent) & { runId: string };

export type EventOf<Type extends JournalEvent["type"]> = Extract<JournalEvent, { type: Type }>;
