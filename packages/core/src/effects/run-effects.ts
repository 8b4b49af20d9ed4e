import type { Journal } from "../journal/journal.js";
import type { Redactor } from "../journal/redactor.js";
import type { Clock } from "./clock.js";
import type { Budget } from "./coordination.js";
import type { ModelLayer } from "./model-layers.js";
import type { Models } from "./models.js";
import type { Toolsets } from "./toolsets.js";

export interface ReviewRequest {
  server: string;
  tool: string;
  arguments: Record<string, unknown>;
}

/** What all the trials of one run share at the effect boundary. */
export interface RunEffects {
  signal: AbortSignal;
  /** Ends the run early, resumably. */
  stop(error: unknown): void;
  journal: Journal;
  redactor: Redactor;
  /** For request keys. On replay it knows only the recording's secrets, so that other variables cannot cause a miss. */
  keyRedactor: Redactor;
  toolsets: Toolsets;
  models: Models;
  modelLayers: readonly ModelLayer[];
  budget: Budget | undefined;
  clock: Clock;
  fetch: typeof fetch;
  stream: boolean;
  review: ((request: ReviewRequest) => Promise<boolean>) | undefined;
}
