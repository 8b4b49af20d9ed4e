import { accessSync, constants, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";

import Libsql from "libsql";

import { hashOf } from "../hash.js";
import { type Backend, codeOf } from "./backend.js";

type Claims = Pick<Backend, "claim" | "isClaimed">;

/** Gives the open file, or undefined when it is locked. */
function openWith(file: string, statements: string): Libsql.Database | undefined {
  const database = new Libsql(file);
  try {
    database.exec(statements);
    return database;
  } catch (error) {
    database.close();
    if (codeOf(error).startsWith("SQLITE_BUSY")) return undefined;
    throw error;
  }
}

/** A claim is SQLite's lock on an empty file beside the store, which the system lifts when the process dies. */
export function fileClaims(path: string): Claims {
  const fileOf = (runId: string): string => `${path}-${hashOf(runId)}.lock`;
  return {
    claim(runId) {
      mkdirSync(dirname(path), { recursive: true });
      // For a folder that cannot be written, libsql gives only an error number.
      accessSync(dirname(path), constants.W_OK);
      const lock = openWith(fileOf(runId), "pragma journal_mode = off; begin exclusive");
      const release = (): Promise<void> => {
        // A commit would write the file's first page, which a full disk refuses.
        lock?.exec("rollback");
        lock?.close();
        rmSync(fileOf(runId), { force: true });
        return Promise.resolve();
      };
      return Promise.resolve(lock && release);
    },
    isClaimed(runId) {
      if (!existsSync(fileOf(runId))) return Promise.resolve(false);
      const opened = openWith(fileOf(runId), "pragma schema_version");
      opened?.close();
      return Promise.resolve(!opened);
    },
  };
}

export function memoryClaims(): Claims {
  const claimed = new Set<string>();
  return {
    claim(runId) {
      if (claimed.has(runId)) return Promise.resolve(undefined);
      claimed.add(runId);
      return Promise.resolve(() => Promise.resolve(void claimed.delete(runId)));
    },
    isClaimed: (runId) => Promise.resolve(claimed.has(runId)),
  };
}
