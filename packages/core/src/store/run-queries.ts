import { type Expression, type SelectQueryBuilder, sql } from "kysely";

import { type ErrorRecord, invalidInput } from "../errors.js";
import type { RunHeader } from "../journal/results.js";
import type { Database } from "./backend.js";
import type { Page, PageRequest, RunRecord, Store } from "./store.js";
import { escaped, type RunRow, type Tables } from "./tables.js";

const DEFAULT_PAGE_SIZE = 50;
const MOST_NAMED_RUNS = 5;

/** The key that the other tables know a run by. */
export function numberOf(runId: string): Expression<number> {
  return sql<number>`(select number from alidade_runs where id = ${escaped(runId)})`;
}

export function paged<From, Table extends keyof From, Row>(
  query: SelectQueryBuilder<From, Table, Row>,
  { offset = 0, limit = DEFAULT_PAGE_SIZE }: PageRequest,
): SelectQueryBuilder<From, Table, Row> {
  const whole = (count: number): number => Math.min(Math.max(Math.floor(count), 0), Number.MAX_SAFE_INTEGER);
  return query.limit(whole(limit)).offset(whole(offset));
}

export async function countOf<From, Table extends keyof From>(
  query: SelectQueryBuilder<From, Table, object>,
): Promise<number> {
  const rows = await query.select(sql<number | string>`count(*)`.as("total")).execute();
  return Number((rows[0] as { total: number | string }).total);
}

function toRecord(row: RunRow): RunRecord {
  const { passed, failed, errored } = row;
  return {
    id: JSON.parse(`"${row.id}"`) as string,
    header: JSON.parse(row.header) as RunHeader,
    status: row.status,
    error: row.error === null ? null : (JSON.parse(row.error) as ErrorRecord),
    startedAt: row.started_at,
    updatedAt: row.updated_at,
    counts: { trials: passed + failed + errored, passed, failed, errored },
    spent: row.spent,
    cursor: row.last_cursor,
  };
}

type RunQuery<Row> = SelectQueryBuilder<Tables, "alidade_runs", Row>;

function newestFirst(query: RunQuery<object>): RunQuery<RunRow> {
  return query.selectAll().orderBy("started_at", "desc").orderBy("number", "desc");
}

export async function listRuns(
  database: Database,
  { projects, ...page }: NonNullable<Parameters<Store["runs"]>[0]>,
): Promise<Page<RunRecord>> {
  if (projects?.length === 0) return { items: [], total: 0 };
  const all = database.selectFrom("alidade_runs");
  const query = projects ? all.where("project", "in", projects.map(escaped)) : all;
  const rows = await paged(newestFirst(query), page).execute();
  return { items: rows.map(toRecord), total: await countOf(query) };
}

export async function findRun(database: Database, reference: string): Promise<RunRecord | undefined> {
  if (reference === "") return undefined;
  const runs = newestFirst(database.selectFrom("alidade_runs"));
  const id = escaped(reference);
  const exact = await (reference === "last" ? runs.limit(1) : runs.where("id", "=", id)).executeTakeFirst();
  if (exact) return toRecord(exact);

  const matches = await runs
    .where(sql<boolean>`substr(id, 1, length(${id})) = ${id}`)
    .limit(MOST_NAMED_RUNS)
    .execute();
  if (matches.length <= 1) return matches.map(toRecord)[0];
  const ids = matches.map((match) => match.id).join(", ");
  throw invalidInput("ambiguous-run", `Several runs start with "${reference}", such as ${ids}. Give more of the id.`);
}

export async function deleteRun(transaction: Database, runId: string): Promise<void> {
  const run = await transaction
    .deleteFrom("alidade_runs")
    .where("id", "=", escaped(runId))
    .returning("number")
    .executeTakeFirst();
  if (!run) return;
  for (const table of ["alidade_events", "alidade_trials", "alidade_toolsets"] as const) {
    await transaction.deleteFrom(table).where("run", "=", run.number).execute();
  }
}
