import type { Kysely } from "kysely";

import type { ErrorRecord } from "../errors.js";
import type { EventOf, JournalEvent } from "../journal/events.js";
import type { Counts, Provenance, RunHeader, RunStatus, Status, TrialResult } from "../journal/results.js";

export interface RunRecord {
  id: string;
  header: RunHeader;
  status: RunStatus;
  error: ErrorRecord | null;
  startedAt: number;
  /** When its last event was written. */
  updatedAt: number;
  /** Of the trials that have a result. */
  counts: Counts;
  /** Of its latest event. */
  cursor: number;
  /** Dollars paid, over every try: the model events that were not replayed. Null when a price is unknown. */
  spent: number | null;
}

export interface TrialFilter {
  status?: Status | undefined;
  category?: string | undefined;
  benchmark?: string | undefined;
  agent?: string | undefined;
  task?: string | undefined;
  /** Found anywhere in the task's id or the answer, in any letter case. */
  text?: string | undefined;
}

export interface Page<Item> {
  items: Item[];
  total: number;
}

export interface PageRequest {
  offset?: number | undefined;
  limit?: number | undefined;
}

export interface EventFilter {
  trial?: string | undefined;
  types?: readonly JournalEvent["type"][] | undefined;
  /** Only events with a greater `cursor`. */
  after?: number | undefined;
}

/** Within a run, `cursor` rises in commit order, so a reader that follows it misses nothing. */
export type StoredEvent = JournalEvent & { cursor: number };

export type Engine = "sqlite" | "postgres";

/** Use only the schema builder and SQL that both engines take, or branch on `engine`. */
export type Migration = (database: Kysely<unknown>, engine: Engine) => Promise<void>;

/** A set of tables with a version of its own, which is the number of its migrations. Only ever append to them. */
export interface Schema {
  name: string;
  migrations: readonly Migration[];
}

/** Keeps journals. Runs and trials are indexes that `append` derives from the events. */
export interface Store {
  /** One transaction. A run comes into being with its first `run.start`. */
  append(runId: string, events: readonly JournalEvent[]): Promise<void>;
  /** By id, the start of one, or `last`. Throws an `invalidInput` error when there is no such run. */
  run(reference: string): Promise<RunRecord>;
  /** Newest first. */
  runs(request?: PageRequest & { projects?: readonly string[] | undefined }): Promise<Page<RunRecord>>;
  provenance(runId: string): Promise<Provenance>;
  /** Each trial's latest result, by position and attempt, read in batches. */
  trials(runId: string, filter?: TrialFilter): AsyncIterable<TrialResult>;
  trialPage(runId: string, request: TrialFilter & PageRequest): Promise<Page<TrialResult>>;
  trial(runId: string, trialId: string): Promise<TrialResult | undefined>;
  /** In commit order, read in batches. */
  events(runId: string, filter?: EventFilter): AsyncIterable<StoredEvent>;
  toolset(runId: string, hash: string): Promise<EventOf<"toolset">["tools"] | undefined>;
  /**
   * Makes this process the one that runs the run, until it calls the result or dies. Throws an `invalidInput` error
   * while another has the claim.
   */
  claim(runId: string): Promise<() => Promise<void>>;
  /** A run that is `running` and not claimed was killed. */
  isClaimed(runId: string): Promise<boolean>;
  deleteRun(runId: string): Promise<void>;
  /** Brings further tables up to date and gives the store's own connection, which `close` ends. */
  extend<Tables>(schema: Schema): Promise<Kysely<Tables>>;
  close(): Promise<void>;
}
