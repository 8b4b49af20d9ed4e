import type { Problem } from "@alidade/dsl";
import type { Needs, Signature } from "@alidade/dsl/spec";

import type { Variables } from "../environment.js";
import type { ModelReply, ModelRequest, ToolSchema } from "./messages.js";

export interface ModelCallOptions {
  signal: AbortSignal;
  /** Given when someone is watching: stream, and pass each piece of the reply's text here. */
  onText?: ((text: string) => void) | undefined;
}

/**
 * Translates one request and one reply, and never retries. It throws an `AlidadeError`: `retryable` for an outage,
 * with the code `rate-limited` for a 429; `fatal` for a bad key, an unknown model or a spent quota; and
 * `stop: "context-limit"` when the conversation is too long.
 */
export interface Model {
  generate(request: ModelRequest, options: ModelCallOptions): Promise<ModelReply>;
}

export interface ModelContext {
  env: Variables;
  /** Honours proxy variables and has no time limit of its own. */
  fetch: typeof fetch;
  /** The spec's folder. */
  directory: string;
}

export interface ModelIdentity {
  /** As price lists name them, such as `openai` and `gpt-5`. */
  provider: string;
  model: string;
  /** It costs nothing, as a scripted model does. */
  free?: boolean;
  /** Tokens, where known. */
  contextWindow?: number;
  /** Shown beside the results, such as that replies are scripted. */
  note?: string;
}

/** The runtime itself reads two config keys, where the schema has them: `max_retries` and `max_concurrency`. */
export interface LlmDefinition<Config = unknown> extends Signature<Config> {
  identify?(config: Config): ModelIdentity;
  needs?(config: Config, env: Variables): Needs;
  /** What this provider would refuse in these tools, or lose in converting them. */
  reviewTools?(tools: readonly ToolSchema[], config: Config): (Problem & { tool?: string })[];
  /** Called at the first live request, so a replay needs no key and loads no SDK. */
  create(config: Config, context: ModelContext): Model | Promise<Model>;
}
