import type { ReviewRequest } from "../effects/run-effects.js";
import type { JournalEvent, RunEvent } from "../journal/events.js";
import type { Counts, RunStatus, TrialResult } from "../journal/results.js";
import type { ErrorRecord } from "../errors.js";

import type { Store } from "../store/store.js";

export interface SessionOptions {
  signal?: AbortSignal | undefined;
  onEvent?: ((event: RunEvent) => void) | undefined;
  /** Streams replies as `text` events. */
  stream?: boolean | undefined;
  /** Stored placeholders never turn back into secrets. For a spec whose author may have written one to get its value. */
  keepRedacted?: boolean | undefined;
  /** Decides calls that a permission marks `human_review`, one at a time. Without it they are rejected. */
  review?: ((request: ReviewRequest) => Promise<boolean>) | undefined;
}

export interface RunOptions extends SessionOptions {
  /** Globs; a task runs when one matches its id or its file name. */
  tasks?: readonly string[] | undefined;
  /** Each `provider/name` replaces every llm that the agents use. Several make a leaderboard. */
  models?: readonly string[] | undefined;
  /** A declared llm's name or `provider/name`, for every judge. */
  judge?: string | undefined;
  repeat?: number | undefined;
  /** The most trials at once. */
  concurrency?: number | undefined;
  /** Dollars, over the whole run and its resumes. */
  maxCost?: number | undefined;
  /** Seconds and tokens for one trial, in place of the benchmark's. */
  timeLimit?: number | undefined;
  tokenLimit?: number | undefined;
  /** The run to go on with. */
  resume?: string | undefined;
  /** The file to record to. */
  record?: string | undefined;
  /** The recording to replay. */
  replay?: string | undefined;
  /** With `replay`: the side that runs for real. */
  live?: "model" | "tools" | undefined;
  /** The API project that the run belongs to. */
  project?: string | undefined;
  /** Has the trials run elsewhere, by workers that `join` the run. It settles when none of them is left running. */
  dispatch?: ((work: Dispatch) => Promise<void>) | undefined;
}

export interface Dispatch extends Pick<RunOptions, "concurrency" | "maxCost"> {
  runId: string;
  store: Store;
  /** The ids of the trials to run, in order. */
  trials: readonly string[];
  signal: AbortSignal;
  /** Shows listeners an event that a worker has stored. */
  show(event: JournalEvent): void;
  /** Ends the run early, resumably. */
  stop(error: unknown): void;
}

export interface RescoreOptions extends SessionOptions, Pick<RunOptions, "judge" | "concurrency" | "maxCost"> {
  /** Checks look at the world as it is now, not as it was recorded. */
  live?: boolean | undefined;
}

export interface ChatOptions extends SessionOptions {
  /** The spec's entry point by default. */
  agent?: string | undefined;
  /** `provider/name`, in place of every llm that the agent uses. */
  model?: string | undefined;
}

export interface RunResult {
  runId: string;
  status: RunStatus;
  /** Why it stopped early. */
  error: ErrorRecord | null;
  /** How many trials the run has when it is complete. */
  planned: number;
  notes: string[];
  summary: Counts;
  trials: TrialResult[];
}
