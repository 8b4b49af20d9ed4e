import type { LlmDefinition } from "@alidade/core";

import { scripted } from "./scripted.js";

export const llms: readonly LlmDefinition[] = [scripted];
