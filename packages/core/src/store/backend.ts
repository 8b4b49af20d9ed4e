import type { Kysely } from "kysely";

import { AlidadeError, invalidInput, isAlidadeError, messageOf } from "../errors.js";
import type { Engine } from "./store.js";
import type { Tables } from "./tables.js";

export type Database = Kysely<Tables>;

/** All that differs between the engines. */
export interface Backend {
  engine: Engine;
  /** For messages; it holds no password. */
  name: string;
  /** Connects at its first query. */
  database: Database;
  /** Whether the store's tables are there. Creates nothing. */
  exists(): Promise<boolean>;
  /** Readies a place for the tables. */
  prepare(): Promise<void>;
  /** Keeps other processes from migrating until this transaction ends. */
  lockSchema(transaction: Database): Promise<void>;
  /** Gives the function that ends the claim, or undefined when another has it. */
  claim(runId: string): Promise<(() => Promise<void>) | undefined>;
  isClaimed(runId: string): Promise<boolean>;
  /** Runs a query for the next few rows of an index, so that it reads no more than those. */
  walkIndex<T>(query: (database: Database) => Promise<T>): Promise<T>;
  /** Gives the space of deleted rows back. */
  reclaim(): Promise<void>;
}

export function notAStore(name: string, why: string): AlidadeError {
  return invalidInput("not-a-store", `${name} is not an Alidade store: ${why}. Name another with --store.`);
}

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}

/** SQLite's, Postgres's and the system's. */
const DISK_FULL = new Set(["SQLITE_FULL", "53100", "ENOSPC", "EDQUOT"]);
/** How SQLite reports a quota, a file size limit, or a disk too full for its index of the log. */
const WRITE_REFUSED = new Set(["SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"]);

export function explainFailure(name: string, cause: unknown): AlidadeError {
  if (isAlidadeError(cause)) return cause;
  const code = codeOf(cause);
  if (code === "SQLITE_NOTADB") return notAStore(name, "it is not a SQLite database");
  if (DISK_FULL.has(code) || WRITE_REFUSED.has(code)) {
    const state = DISK_FULL.has(code) ? "is full" : "is full or refuses writes";
    const message = `The disk that holds the store ${name} ${state}. Finished trials are safe: free some space, then go on with --resume.`;
    return new AlidadeError("disk-full", message, { cause, fatal: true });
  }
  // A connection that failed at several addresses has a code but no message.
  return new AlidadeError("store-failed", `Cannot use the store ${name}: ${messageOf(cause) || code}`, {
    cause,
    fatal: true,
  });
}
