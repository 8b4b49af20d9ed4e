import { setTimeout as sleep } from "node:timers/promises";

import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from "kysely";
import Libsql from "libsql";

import { codeOf } from "./backend.js";

const LOCK_WAIT_MS = 60_000;
const MOST_CACHED_STATEMENTS = 200;

/**
 * SQLite's own busy timeout would block the thread, and with it a second connection of this process that holds the
 * lock. So it stays at zero, and the waiting is done here.
 */
async function whenUnlocked<T>(action: () => T): Promise<T> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return action();
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
      await sleep(1 + Math.random() * 10);
    }
  }
}

/** Binding a boolean aborts the process. */
function bindable(value: unknown): unknown {
  return typeof value === "boolean" ? Number(value) : (value ?? null);
}

/** One connection, lent to one user at a time. */
export class LibsqlDriver implements Driver, DatabaseConnection {
  #database!: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  #lastInLine = Promise.resolve();
  #release: (() => void) | undefined;

  constructor(private readonly path: string) {}

  async init(): Promise<void> {
    this.#database = new Libsql(this.path);
    // Each checkpoint waits for the disk, and a run rewrites the same few index pages.
    await this.exec("pragma synchronous = normal; pragma foreign_keys = on; pragma wal_autocheckpoint = 8000");
  }

  async acquireConnection(): Promise<DatabaseConnection> {
    const ahead = this.#lastInLine;
    let release: (() => void) | undefined;
    this.#lastInLine = new Promise((resolve) => (release = resolve));
    await ahead;
    this.#release = release;
    return this;
  }

  releaseConnection(): Promise<void> {
    this.#release?.();
    return Promise.resolve();
  }

  /** Takes the write lock at once: a transaction that had read first could not wait for it. */
  beginTransaction(): Promise<void> {
    return this.exec("begin immediate");
  }

  commitTransaction(): Promise<void> {
    return this.exec("commit");
  }

  async rollbackTransaction(): Promise<void> {
    // A full disk rolls back by itself.
    if (this.#database.inTransaction) await this.exec("rollback");
  }

  async destroy(): Promise<void> {
    await this.acquireConnection();
    this.#statements.clear();
    try {
      // libsql closes the file only once its statements are collected, so move the log into it now.
      this.#database.exec("pragma wal_checkpoint(truncate)");
    } catch {
      // The log is as durable as the file, and the next connection takes it over.
    }
    this.#database.close();
  }

  async exec(statements: string): Promise<void> {
    await whenUnlocked(() => this.#database.exec(statements));
  }

  async vacuum(): Promise<void> {
    await whenUnlocked(() => this.#database.prepare("pragma incremental_vacuum").all());
  }

  executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const values = parameters.map(bindable);
    return whenUnlocked(() => {
      const statement = this.#prepare(sql);
      if (statement.reader) return { rows: statement.all(values) as Row[] };
      const { changes, lastInsertRowid } = statement.run(values);
      return { rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) };
    });
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  #prepare(sql: string): Libsql.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= MOST_CACHED_STATEMENTS) this.#statements.clear();
      this.#statements.set(sql, (statement = this.#database.prepare(sql)));
    }
    return statement;
  }
}
