import { setImmediate, setTimeout } from "node:timers/promises";

import type { Kysely } from "kysely";

import { AlidadeError, invalidInput } from "../errors.js";
import type { EventOf, JournalEvent } from "../journal/events.js";
import type { Provenance, TrialResult } from "../journal/results.js";
import { appendEvents } from "./append.js";
import { type Backend, type Database, explainFailure } from "./backend.js";
import {
  BATCH_SIZE,
  matchingTrials,
  readEnd,
  readEventBatch,
  readStart,
  readToolset,
  readTrialBatch,
  readTrialPage,
} from "./journal-queries.js";
import { migrate } from "./migrate.js";
import { deleteRun, findRun, listRuns } from "./run-queries.js";
import type { EventFilter, Page, PageRequest, RunRecord, Schema, Store, StoredEvent, TrialFilter } from "./store.js";
import { JOURNAL } from "./tables.js";

const CLAIM_TRIES = 5;
const CLAIM_RETRY_MS = 50;

function stillGoing(runId: string): AlidadeError {
  return invalidInput("run-in-progress", `Run ${runId} is still going. Let it end, or stop it, first.`);
}

async function backendFor(location: string): Promise<Backend> {
  const scheme = /^([a-z][a-z\d+]+):\/\//i.exec(location)?.[1]?.toLowerCase();
  if (scheme === undefined) return (await import("./sqlite.js")).sqliteBackend(location);
  if (scheme === "postgres" || scheme === "postgresql")
    return (await import("./postgres.js")).postgresBackend(location);
  throw invalidInput("not-a-store", `A store is a file's path or a postgres:// URL, not a ${scheme}:// URL.`);
}

export class SqlStore implements Store {
  #isMigrated = false;
  /** Writes are committed in the order they were asked for. */
  #lastWrite: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  private constructor(private readonly backend: Backend) {}

  static async open(location: string): Promise<Store> {
    const store = new SqlStore(await backendFor(location));
    try {
      await store.#read(() => Promise.resolve());
    } catch (error) {
      // The first failure is the one to report.
      await store.close().catch(() => undefined);
      throw error;
    }
    return store;
  }

  async append(runId: string, events: readonly JournalEvent[]): Promise<void> {
    if (events.length === 0) return;
    await this.#write((database) =>
      database.transaction().execute((transaction) => appendEvents(transaction, this.backend.engine, runId, events)),
    );
  }

  async run(reference: string): Promise<RunRecord> {
    return (await this.#read((database) => findRun(database, reference))) ?? this.#noSuchRun(reference);
  }

  async runs(request: Parameters<Store["runs"]>[0] = {}): Promise<Page<RunRecord>> {
    return (await this.#read((database) => listRuns(database, request))) ?? { items: [], total: 0 };
  }

  async provenance(runId: string): Promise<Provenance> {
    return (await this.#read((database) => readStart(database, runId)))?.provenance ?? this.#noSuchRun(runId);
  }

  trials(runId: string, filter: TrialFilter = {}): AsyncIterable<TrialResult> {
    return this.#readBatches<TrialResult>((database, last) =>
      readTrialBatch(database, matchingTrials(database, this.backend.engine, runId, filter), last),
    );
  }

  async trialPage(runId: string, request: TrialFilter & PageRequest): Promise<Page<TrialResult>> {
    const page = await this.#read((database) =>
      readTrialPage(database, matchingTrials(database, this.backend.engine, runId, request), request),
    );
    return page ?? { items: [], total: 0 };
  }

  async trial(runId: string, trialId: string): Promise<TrialResult | undefined> {
    return (await this.#read((database) => readEnd(database, runId, trialId)))?.result;
  }

  events(runId: string, filter: EventFilter = {}): AsyncIterable<StoredEvent> {
    return this.#readBatches<StoredEvent>((database, last) =>
      readEventBatch(database, runId, { ...filter, after: last?.cursor ?? filter.after }),
    );
  }

  async toolset(runId: string, hash: string): Promise<EventOf<"toolset">["tools"] | undefined> {
    return (await this.#read((database) => readToolset(database, runId, hash)))?.tools;
  }

  async claim(runId: string): Promise<() => Promise<void>> {
    // Someone who only asks `isClaimed` holds it for an instant.
    for (let tries = 0; tries < CLAIM_TRIES; tries++) {
      const release = await this.#explained(() => this.backend.claim(runId));
      if (release) return release;
      await setTimeout(CLAIM_RETRY_MS);
    }
    throw stillGoing(runId);
  }

  isClaimed(runId: string): Promise<boolean> {
    return this.#explained(() => this.backend.isClaimed(runId));
  }

  async deleteRun(runId: string): Promise<void> {
    if (await this.isClaimed(runId)) throw stillGoing(runId);
    await this.#read(() =>
      this.#write(async (database) => {
        await database.transaction().execute((transaction) => deleteRun(transaction, runId));
        await this.backend.reclaim();
      }),
    );
  }

  async extend<Tables>(schema: Schema): Promise<Kysely<Tables>> {
    await this.#write(() => migrate(this.backend, schema));
    return this.backend.database as unknown as Kysely<Tables>;
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#lastWrite.then(() => this.backend.database.destroy()));
  }

  #noSuchRun(reference: string): never {
    const what = reference === "last" ? "no runs yet" : `no run "${reference}". \`alidade runs\` lists those it has`;
    throw invalidInput("unknown-run", `The store ${this.backend.name} has ${what}.`);
  }

  async #use<T>(action: (database: Database) => Promise<T>): Promise<T> {
    if (!this.#isMigrated) await migrate(this.backend, JOURNAL);
    this.#isMigrated = true;
    return action(this.backend.database);
  }

  /** Gives undefined while the store does not exist. */
  #read<T>(query: (database: Database) => Promise<T>): Promise<T | undefined> {
    return this.#explained(async () =>
      this.#isMigrated || (await this.backend.exists()) ? this.#use(query) : undefined,
    );
  }

  async #explained<T>(action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } catch (error) {
      throw explainFailure(this.backend.name, error);
    }
  }

  async #write(change: (database: Database) => Promise<void>): Promise<void> {
    const written = this.#lastWrite.then(() => this.#use(change));
    this.#lastWrite = written.catch(() => undefined);
    await this.#explained(() => written);
  }

  /** Holds no connection between batches, so a reader may be slow, or write as it reads. */
  async *#readBatches<Item>(next: (database: Database, last?: Item) => Promise<Item[]>): AsyncIterable<Item> {
    let batch: Item[] = [];
    do {
      // SQLite answers at once, so a long read would otherwise keep timers, signals and other requests waiting.
      await setImmediate();
      const last = batch.at(-1);
      batch = (await this.#read(() => this.backend.walkIndex((database) => next(database, last)))) ?? [];
      yield* batch;
    } while (batch.length === BATCH_SIZE);
  }
}
