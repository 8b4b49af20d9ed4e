import { AlidadeError } from "../errors.js";
import type { EventOf, JournalEvent } from "../journal/events.js";
import type { Status, TrialResult } from "../journal/results.js";
import type { Database } from "./backend.js";
import type { Engine } from "./store.js";
import { escaped, type RunRow, searchable, type Tables, type TrialRow } from "./tables.js";

const LARGEST_INSERT = 256;

/** Slices whose lengths are powers of two, so that a few prepared statements serve groups of every size. */
function* slicesOf<Row>(rows: readonly Row[]): Iterable<Row[]> {
  let start = 0;
  for (let size = LARGEST_INSERT; start < rows.length; size /= 2) {
    while (rows.length - start >= size) yield rows.slice(start, (start += size));
  }
}

async function createRun(database: Database, id: string, { at, header }: EventOf<"run.start">): Promise<void> {
  await database
    .insertInto("alidade_runs")
    .values({
      id,
      project: header.project === undefined ? null : escaped(header.project),
      status: "running",
      started_at: at,
      updated_at: at,
      passed: 0,
      failed: 0,
      errored: 0,
      spent: 0,
      last_cursor: 0,
      start_cursor: 0,
      header: JSON.stringify(header),
    })
    .onConflict((conflict) => conflict.column("id").doNothing())
    .execute();
}

function trialRow(run: number, cursor: number, result: TrialResult): TrialRow {
  return {
    run,
    id: escaped(result.id),
    position: result.position,
    attempt: result.attempt,
    cursor,
    status: result.status,
    benchmark: escaped(result.benchmark),
    agent: escaped(result.agent),
    task: escaped(result.task),
    category: escaped(result.category),
    search: searchable(`${result.task}\n${result.answer ?? ""}`),
  };
}

/** Puts results in place of any earlier ones, and moves `counts` to match. */
async function replaceTrials(
  database: Database,
  run: number,
  trials: TrialRow[],
  counts: Record<Status, number>,
): Promise<void> {
  for (const slice of slicesOf(trials)) {
    const ids = slice.map(({ id }) => id);
    const replaced = await database
      .deleteFrom("alidade_trials")
      .where("run", "=", run)
      .where("id", "in", ids)
      .returning("status")
      .execute();
    await database.insertInto("alidade_trials").values(slice).execute();
    for (const { status } of replaced) counts[status] -= 1;
    for (const { status } of slice) counts[status] += 1;
  }
}

/** Writes events and the indexes that follow from them. `database` is a transaction. */
export async function appendEvents(
  database: Database,
  engine: Engine,
  runId: string,
  events: readonly JournalEvent[],
): Promise<void> {
  const id = escaped(runId);
  const start = events.find((event) => event.type === "run.start");
  if (start) await createRun(database, id, start);

  const query = database
    .selectFrom("alidade_runs")
    .select(["number", "last_cursor", "updated_at", "spent", "passed", "failed", "errored"])
    .where("id", "=", id);
  // Writers of one run take turns on its row, which is what makes cursors rise in commit order.
  const found = await (engine === "postgres" ? query.forUpdate() : query).executeTakeFirst();
  if (!found) {
    throw new AlidadeError("unknown-run", `Run ${runId} is not in the store. It may have been deleted.`, {
      fatal: true,
    });
  }

  const { number: run, ...totals } = found;
  const changes: typeof totals & Partial<RunRow> = totals;
  const rows: Tables["alidade_events"][] = [];
  const toolsets: Tables["alidade_toolsets"][] = [];
  const trials = new Map<string, TrialRow>();
  for (const event of events) {
    const cursor = ++changes.last_cursor;
    const trial = event.trial === undefined ? null : escaped(event.trial);
    rows.push({ run, cursor, trial, type: event.type, body: JSON.stringify(event) });
    changes.updated_at = Math.max(changes.updated_at, event.at);
    if (event.type === "model" && !event.replayed && changes.spent !== null) {
      if (event.cost !== null) changes.spent += event.cost;
      else if (event.reply) changes.spent = null;
    } else if (event.type === "trial.end") {
      trials.set(event.result.id, trialRow(run, cursor, event.result));
    } else if (event.type === "toolset") {
      toolsets.push({ run, hash: escaped(event.hash), cursor });
    } else if (event.type === "run.start") {
      changes.status = "running";
      changes.error = null;
      changes.header = JSON.stringify(event.header);
      changes.start_cursor = cursor;
    } else if (event.type === "run.end") {
      changes.status = event.status;
      changes.error = event.error ? JSON.stringify(event.error) : null;
    }
  }

  for (const slice of slicesOf(rows)) await database.insertInto("alidade_events").values(slice).execute();
  for (const slice of slicesOf(toolsets)) {
    await database
      .insertInto("alidade_toolsets")
      .values(slice)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  await replaceTrials(database, run, [...trials.values()], changes);
  await database.updateTable("alidade_runs").set(changes).where("number", "=", run).execute();
}
