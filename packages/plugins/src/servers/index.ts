import type { ServerDefinition } from "@alidade/core";

export const servers: readonly ServerDefinition[] = [];
