import type { LlmDefinition } from "@alidade/core";

export const llms: readonly LlmDefinition[] = [];
