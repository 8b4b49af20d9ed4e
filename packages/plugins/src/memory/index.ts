import type { MemoryDefinition } from "@alidade/core";

export const memories: readonly MemoryDefinition[] = [];
