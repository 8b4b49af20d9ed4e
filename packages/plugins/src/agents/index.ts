import type { AgentDefinition } from "@alidade/core";

export const agents: readonly AgentDefinition[] = [];
