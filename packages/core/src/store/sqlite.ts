import { mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

import { Kysely, sql, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";

import { type Backend, notAStore } from "./backend.js";
import { LibsqlDriver } from "./libsql-driver.js";
import { fileClaims, memoryClaims } from "./sqlite-claims.js";
import type { Tables } from "./tables.js";

const IN_MEMORY = ":memory:";

export function sqliteBackend(location: string): Backend {
  const path = location === IN_MEMORY ? location : resolve(location);
  const driver = new LibsqlDriver(path);
  const database = new Kysely<Tables>({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () => driver,
      createIntrospector: (kysely) => new SqliteIntrospector(kysely),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  });
  return {
    engine: "sqlite",
    name: path,
    ...(path === IN_MEMORY ? memoryClaims() : fileClaims(path)),
    database,
    async exists() {
      const file = path === IN_MEMORY ? undefined : statSync(path, { throwIfNoEntry: false });
      if (!file) return false;
      if (file.isDirectory()) throw notAStore(path, "it is a folder");
      const { rows } = await sql<{ name: string }>`select name from sqlite_master where type = 'table'`.execute(
        database,
      );
      if (rows.some(({ name }) => name === "alidade_formats")) return true;
      if (rows.length > 0) throw notAStore(path, "it holds the tables of another program");
      return false;
    },
    async prepare() {
      if (path !== IN_MEMORY) mkdirSync(dirname(path), { recursive: true });
      await database
        .connection()
        .execute(() => driver.exec("pragma auto_vacuum = incremental; pragma journal_mode = wal"));
    },
    // Every transaction already holds the file's only write lock.
    lockSchema: () => Promise.resolve(),
    walkIndex: (query) => query(database),
    reclaim: () => database.connection().execute(() => driver.vacuum()),
  };
}
