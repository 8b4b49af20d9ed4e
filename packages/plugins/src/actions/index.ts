import type { CleanupDefinition, PrepareDefinition } from "@alidade/core";

export const prepares: readonly PrepareDefinition[] = [];
export const cleanups: readonly CleanupDefinition[] = [];
