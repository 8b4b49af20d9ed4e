import type { FunctionDefinition } from "@alidade/dsl";
import type { WorkflowSignature } from "@alidade/dsl/spec";

import type { AgentDefinition, MemoryDefinition } from "../agent/agent-definition.js";
import type { ServerDefinition, ToolDefinition } from "../mcp/server-definition.js";
import type { LlmDefinition } from "../model/model.js";
import type { CleanupDefinition, Op, PrepareDefinition } from "./checks-and-actions.js";

/** Rises when a plugin written for the last one would no longer work. */
export const CONTRACT_VERSION = 1;

export type WorkflowDefinition<Config = unknown> = WorkflowSignature<Config>;

export interface Contributions {
  llms: readonly LlmDefinition[];
  agents: readonly AgentDefinition[];
  workflows: readonly WorkflowDefinition[];
  memories: readonly MemoryDefinition[];
  servers: readonly ServerDefinition[];
  functions: readonly FunctionDefinition[];
  ops: readonly Op[];
  prepares: readonly PrepareDefinition[];
  cleanups: readonly CleanupDefinition[];
}

export interface Plugin extends Partial<Contributions> {
  name: string;
  version?: string;
  contract: number;
}

export function definePlugin(plugin: Omit<Plugin, "contract">): Plugin {
  return { ...plugin, contract: CONTRACT_VERSION };
}

// These only infer each definition's config type from its schema.
export const defineLlm = <Config>(llm: LlmDefinition<Config>): LlmDefinition<Config> => llm;
export const defineAgent = <Config>(agent: AgentDefinition<Config>): AgentDefinition<Config> => agent;
export const defineWorkflow = <Config>(workflow: WorkflowDefinition<Config>): WorkflowDefinition<Config> => workflow;
export const defineMemory = <Config>(memory: MemoryDefinition<Config>): MemoryDefinition<Config> => memory;
export const defineServer = (server: ServerDefinition): ServerDefinition => server;
export const defineTool = <Input>(tool: ToolDefinition<Input>): ToolDefinition<Input> => tool;
export const defineFunction = (step: FunctionDefinition): FunctionDefinition => step;
export const defineOp = <Expected, Args>(op: Op<Expected, Args>): Op<Expected, Args> => op;
export const definePrepare = <Args>(prepare: PrepareDefinition<Args>): PrepareDefinition<Args> => prepare;
export const defineCleanup = <Args>(cleanup: CleanupDefinition<Args>): CleanupDefinition<Args> => cleanup;
