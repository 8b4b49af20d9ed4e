import type { JsonSchema, Value, ValueRecord } from "@alidade/dsl";
import type { LlmChoice, Program, ServerUse } from "@alidade/dsl/spec";

import type { Variables } from "../environment.js";
import type { ServerTool, ToolResult } from "../mcp/tools.js";
import type { ModelIdentity } from "../model/model.js";
import type { Message, ModelReply, ModelRequest } from "../model/messages.js";
import type { Registry } from "../plugin/registry.js";

export type GenerateInput = Omit<ModelRequest, "messages"> &
  ({ messages: readonly Message[] } | { prompt: string; system?: string }) & {
    /** Its text may be the answer, so a watcher sees it as it arrives. */
    stream?: boolean;
  };

export type Generation = ModelReply & { text: string };

export interface LookUpTools {
  signal: AbortSignal;
  fetch: typeof fetch;
}

export interface AgentInput {
  /** The question alone, without the output format. */
  question: string;
  outputFormat?: ValueRecord | string | undefined;
  outputSchema?: JsonSchema | undefined;
  /** Earlier turns of a chat. */
  history?: readonly Message[] | undefined;
}

export interface AgentOutput {
  text: string;
  /** The parsed answer, when a declared shape or a graph gives one. */
  value?: Value;
  /** `answered` by default. Anything else, such as `step-limit` or `refusal`, fails the trial ungraded. */
  stop?: string;
}

/** The effect boundary, at one path of one trial. Whatever goes through it is journalled, budgeted, retried and replayable. */
export interface Scope {
  /** Such as `loop[2]/writer`; empty at the trial's root. */
  readonly path: string;
  readonly signal: AbortSignal;
  readonly program: Program;
  readonly registry: Registry;
  readonly env: Variables;
  /** The servers that the task puts in place of every agent's own. */
  readonly taskServers: readonly ServerUse[] | undefined;
  /** Unique to this try of this trial, or to this chat. */
  readonly conversationId: string;

  generate(llm: LlmChoice, input: GenerateInput): Promise<Generation>;
  identify(llm: LlmChoice): ModelIdentity;
  /** The allow-listed tools; the same array each time. Empty for an optional server that cannot start. */
  listTools(server: ServerUse): Promise<readonly ServerTool[]>;
  /**
   * Enforces the allow-list and permissions. A server's fault comes back as an error result, so that an agent can
   * go on, and makes the trial `errored` unless it passes or the same call later works.
   */
  callTool(server: ServerUse, tool: string, args: Record<string, unknown>): Promise<ToolResult>;
  /** Any other contact with the world. `request` identifies it and the result must be JSON. Made once per trial. */
  lookUp<T>(name: string, request: unknown, perform: (tools: LookUpTools) => Promise<T>): Promise<T>;
  /** When the trial began; the same on replay. */
  now(): Promise<Date>;
  /**
   * Runs `body` in a child scope. Give concurrent siblings distinct names; a repeated name is numbered.
   * `signal` cancels the child alone.
   */
  span<T>(span: { kind: string; name: string; signal?: AbortSignal }, body: (scope: Scope) => Promise<T>): Promise<T>;
  /** Journals a remark, such as that history was compacted. */
  notice(code: string, message: string): void;
  /** Journals a call that the runtime answered itself: a bad one, paging, a search for tools, an agent as a tool. */
  recordLocalCall(
    call: { server: string; tool: string; arguments: Record<string, unknown>; ms: number },
    result: ToolResult,
  ): void;
  /** Calls `release` when the trial or chat ends. */
  onEnd(release: () => void | Promise<void>): void;
  /** One value per `key` for the life of the trial or chat. */
  shared<T>(key: string, create: () => T): T;
}
