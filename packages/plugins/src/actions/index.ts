import type { CleanupDefinition, PrepareDefinition } from "@alidade/core";

import { commandCleanup, commandPrepare } from "./command.js";

export const prepares: readonly PrepareDefinition[] = [commandPrepare];
export const cleanups: readonly CleanupDefinition[] = [commandCleanup];
