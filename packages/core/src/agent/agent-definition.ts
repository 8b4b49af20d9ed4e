import type { AgentSettings, Signature } from "@alidade/dsl/spec";

import type { AgentInput, AgentOutput, Scope } from "../effects/scope.js";
import type { Message } from "../model/messages.js";

/** Every function may be destructured. */
export interface AgentContext<Config = unknown> {
  name: string;
  config: Config;
  settings: AgentSettings;
  signal: AbortSignal;
  generate: Scope["generate"];
}

export interface AgentDefinition<Config = unknown> extends Signature<Config> {
  /** `prompt` is the question followed by the output format. */
  run(input: AgentInput & { prompt: string }, context: AgentContext<Config>): Promise<AgentOutput>;
}

export interface MemoryStore {
  recall(key: string): Promise<Message[]>;
  remember(key: string, messages: readonly Message[]): Promise<void>;
  close(): Promise<void>;
}

export interface MemoryDefinition<Config = unknown> extends Signature<Config> {
  create(config: Config): MemoryStore | Promise<MemoryStore>;
}
