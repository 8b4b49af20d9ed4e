import { type Expression, type SelectQueryBuilder, sql } from "kysely";

import type { EventOf, JournalEvent } from "../journal/events.js";
import type { TrialResult } from "../journal/results.js";
import type { Database } from "./backend.js";
import { countOf, numberOf, paged } from "./run-queries.js";
import type { Engine, EventFilter, Page, PageRequest, StoredEvent, TrialFilter } from "./store.js";
import { escaped, searchable, type Tables } from "./tables.js";

export const BATCH_SIZE = 250;

type TrialQuery = SelectQueryBuilder<Tables, "alidade_trials", object>;

/** The event at the cursor that an index holds. */
async function eventAt<Type extends JournalEvent["type"]>(
  database: Database,
  runId: string,
  cursor: Expression<{ cursor: number }>,
): Promise<EventOf<Type> | undefined> {
  const row = await database
    .selectFrom("alidade_events")
    .select("body")
    .where("run", "=", numberOf(runId))
    .where("cursor", "=", sql<number>`${cursor}`)
    .executeTakeFirst();
  return row && (JSON.parse(row.body) as EventOf<Type>);
}

export function readStart(database: Database, runId: string): Promise<EventOf<"run.start"> | undefined> {
  const run = database.selectFrom("alidade_runs").where("id", "=", escaped(runId));
  return eventAt<"run.start">(database, runId, run.select("start_cursor as cursor"));
}

export function readToolset(database: Database, runId: string, hash: string): Promise<EventOf<"toolset"> | undefined> {
  const toolsets = database.selectFrom("alidade_toolsets").where("run", "=", numberOf(runId));
  return eventAt<"toolset">(database, runId, toolsets.where("hash", "=", escaped(hash)).select("cursor"));
}

export function readEnd(database: Database, runId: string, trial: string): Promise<EventOf<"trial.end"> | undefined> {
  const trials = database.selectFrom("alidade_trials").where("run", "=", numberOf(runId));
  return eventAt<"trial.end">(database, runId, trials.where("id", "=", escaped(trial)).select("cursor"));
}

export async function readEventBatch(database: Database, runId: string, filter: EventFilter): Promise<StoredEvent[]> {
  if (filter.types?.length === 0) return [];
  let query = database
    .selectFrom("alidade_events")
    .select(["cursor", "body"])
    .where("run", "=", numberOf(runId))
    .where("cursor", ">", filter.after ?? 0);
  if (filter.trial !== undefined) query = query.where("trial", "=", escaped(filter.trial));
  if (filter.types) query = query.where("type", "in", filter.types);
  const rows = await query.orderBy("cursor").limit(BATCH_SIZE).execute();
  return rows.map(({ cursor, body }) => Object.assign(JSON.parse(body) as JournalEvent, { cursor }));
}

export function matchingTrials(database: Database, engine: Engine, runId: string, filter: TrialFilter): TrialQuery {
  let query = database.selectFrom("alidade_trials").where("run", "=", numberOf(runId));
  for (const column of ["status", "category", "benchmark", "agent", "task"] as const) {
    const wanted = filter[column];
    if (wanted !== undefined) query = query.where(column, "=", escaped(wanted));
  }
  if (!filter.text) return query;
  const find = sql.raw(engine === "postgres" ? "strpos" : "instr");
  return query.where(sql<boolean>`${find}(search, ${searchable(filter.text)}) > 0`);
}

/** Results are fetched only for the rows of the page, not for those that it skips. */
async function readResults(database: Database, trials: TrialQuery, page: PageRequest): Promise<TrialResult[]> {
  const ordered = trials.orderBy("position").orderBy("attempt").orderBy("id");
  const rows = await database
    .selectFrom(paged(ordered.select(["run", "cursor", "position", "attempt", "id"]), page).as("page"))
    .select(
      sql<string>`(select body from alidade_events e where e.run = page.run and e.cursor = page.cursor)`.as("body"),
    )
    .orderBy("position")
    .orderBy("attempt")
    .orderBy("id")
    .execute();
  return rows.map(({ body }) => (JSON.parse(body) as EventOf<"trial.end">).result);
}

export function readTrialBatch(database: Database, trials: TrialQuery, last?: TrialResult): Promise<TrialResult[]> {
  const rest = last
    ? trials.where(sql<boolean>`("position", attempt, id) > (${last.position}, ${last.attempt}, ${escaped(last.id)})`)
    : trials;
  return readResults(database, rest, { limit: BATCH_SIZE });
}

export async function readTrialPage(
  database: Database,
  trials: TrialQuery,
  page: PageRequest,
): Promise<Page<TrialResult>> {
  // Always true. Without it SQLite counts by id, which visits the rows in random order and takes ten times as long.
  // A batch must not have it: SQLite would seek by it, and so pass every earlier row again.
  const inOrder = trials.where("position", ">=", 0);
  const items = await readResults(database, inOrder, page);
  const holdsAll = !page.offset && items.length < (page.limit ?? 0);
  return { items, total: holdsAll ? items.length : await countOf(inOrder) };
}
