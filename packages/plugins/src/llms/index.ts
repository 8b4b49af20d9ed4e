import type { LlmDefinition } from "@alidade/core";

import { anthropic, claudeWithReasoning } from "./anthropic/definitions.js";
import { google } from "./google/definition.js";
import { openrouter } from "./openai/openrouter.js";
import { presets } from "./openai/presets.js";
import { scripted } from "./scripted.js";

export const llms: readonly LlmDefinition[] = [
  ...presets,
  openrouter,
  anthropic,
  claudeWithReasoning,
  google,
  scripted,
];
