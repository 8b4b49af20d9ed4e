import type { MemoryDefinition } from "@alidade/core";

import { ram } from "./ram.js";
import { redis } from "./redis.js";

export const memories: readonly MemoryDefinition[] = [ram, redis];
