import type { AgentSettings, LlmChoice, Signature } from "@alidade/dsl/spec";

import type { AgentInput, AgentOutput, GenerateInput, Generation, Scope } from "../effects/scope.js";
import type { Message } from "../model/messages.js";
import type { Strategy } from "./strategy.js";
import type { Toolbox } from "./tools/toolbox.js";

/** Runs any agent or workflow by name. */
export type Invoke = (name: string, input: AgentInput, scope: Scope) => Promise<AgentOutput>;

/** Every function may be destructured. Whatever goes through them is journalled and replayable. */
export interface AgentContext<Config = unknown> {
  name: string;
  config: Config;
  settings: AgentSettings;
  signal: AbortSignal;
  /** One turn of the agent. */
  generate: Scope["generate"];
  /** A model call on the side, such as a critique, which is not a turn. Give concurrent ones distinct names. */
  aside: (name: string, llm: LlmChoice, input: GenerateInput) => Promise<Generation>;
  /** The tools of its servers, or of the task's, and its `agent_tools`. */
  tools: () => Promise<Toolbox>;
  /** Asks, runs tools and repeats until there is an answer or a reason to stop. */
  loop: (strategy: Strategy) => Promise<AgentOutput>;
  /** Runs an agent or workflow that the config names with `ref("agent")`. */
  invoke: (name: string, input: AgentInput) => Promise<AgentOutput>;
  /** Renders a Jinja template. Pass users' text as a variable, never as the template. */
  render: (template: string, variables: Record<string, unknown>) => Promise<string>;
  /** Groups the steps of `body` under a name. Give concurrent branches distinct names, so that they replay. */
  span: <T>(name: string, body: (context: AgentContext<Config>) => Promise<T>) => Promise<T>;
  lookUp: Scope["lookUp"];
  now: Scope["now"];
  notice: Scope["notice"];
}

export interface AgentDefinition<Config = unknown> extends Signature<Config> {
  /** `prompt` is the question followed by the output format. */
  run(input: AgentInput & { prompt: string }, context: AgentContext<Config>): Promise<AgentOutput>;
}

/** `key` names one agent in one trial or chat. */
export interface MemoryStore {
  /** Oldest first. */
  recall(key: string): Promise<Message[]>;
  /** Appends. */
  remember(key: string, messages: readonly Message[]): Promise<void>;
  close(): Promise<void>;
}

export interface MemoryDefinition<Config = unknown> extends Signature<Config> {
  /** Called at the first live use in each trial or chat, so a replay creates none. */
  create(config: Config): MemoryStore | Promise<MemoryStore>;
}
