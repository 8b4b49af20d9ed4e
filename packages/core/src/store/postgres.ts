import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";

import type { Backend } from "./backend.js";
import type { Tables } from "./tables.js";

const CONNECT_TIMEOUT_MS = 20_000;

/** A dropped connection fails the query that uses it. Unheard, it would also end the process. */
function ignore(): void {}

export function postgresBackend(url: string): Backend {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    allowExitOnIdle: true,
  });
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  const database = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    engine: "postgres",
    name: url.replace(/\/\/.*@/s, "//").replace(/\?.*/s, ""),
    database,
    async exists() {
      const { rows } = await sql`select 1 where to_regclass('alidade_formats') is not null`.execute(database);
      return rows.length > 0;
    },
    prepare: () => Promise.resolve(),
    async lockSchema(transaction) {
      await sql`select pg_advisory_xact_lock(hashtext('alidade_formats'))`.execute(transaction);
    },
    async claim(runId) {
      const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
      await client.on("error", ignore).connect();
      // The lock lasts as long as the transaction. Keep-alives end that of a machine that vanished.
      await client.query("begin; set local tcp_keepalives_idle = 30; set local tcp_keepalives_interval = 5");
      const { rows } = await client.query("select 1 where pg_try_advisory_xact_lock(hashtextextended($1, 0))", [runId]);
      return rows.length > 0 ? () => client.end() : client.end().then(() => undefined);
    },
    async isClaimed(runId) {
      const free = sql`select 1 where pg_try_advisory_xact_lock_shared(hashtextextended(${runId}, 0))`;
      return (await free.execute(database)).rows.length === 0;
    },
    // Until a new run shows in its statistics, the planner would fetch and sort all the rest of it for each batch.
    walkIndex: (query) =>
      database.transaction().execute(async (transaction) => {
        await sql`set local enable_bitmapscan = off; set local enable_seqscan = off`.execute(transaction);
        return query(transaction);
      }),
    // Autovacuum does it.
    reclaim: () => Promise.resolve(),
  };
}
