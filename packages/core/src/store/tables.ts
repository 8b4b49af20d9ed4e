import type { Generated, Kysely } from "kysely";

import type { RunStatus, Status } from "../journal/results.js";
import type { Engine, Schema } from "./store.js";

export interface RunRow {
  id: string;
  project: string | null;
  status: RunStatus;
  started_at: number;
  updated_at: number;
  passed: number;
  failed: number;
  errored: number;
  spent: number | null;
  last_cursor: number;
  /** Of the latest `run.start`, which holds the provenance. */
  start_cursor: number;
  header: string;
  error: string | null;
}

export interface TrialRow {
  run: number;
  id: string;
  position: number;
  attempt: number;
  /** Of the latest `trial.end`, which holds the result. */
  cursor: number;
  status: Status;
  benchmark: string;
  agent: string;
  task: string;
  category: string;
  search: string;
}

export interface Tables {
  alidade_formats: { name: string; version: number };
  alidade_runs: RunRow & { number: Generated<number> };
  alidade_events: { run: number; cursor: number; trial: string | null; type: string; body: string };
  alidade_trials: TrialRow;
  alidade_toolsets: { run: number; hash: string; cursor: number };
}

/** Neither engine keeps a NUL or a lone surrogate in text, so names are stored and compared with JSON's escapes. */
export function escaped(name: string): string {
  return JSON.stringify(name).slice(1, -1);
}

/** Folds case here, since SQLite folds only ASCII. Unlike lower case, upper case does not depend on the next letter. */
export function searchable(text: string): string {
  return text.toUpperCase().replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
}

async function createJournal({ schema }: Kysely<unknown>, engine: Engine): Promise<void> {
  await schema
    .createTable("alidade_runs")
    .addColumn("number", engine === "postgres" ? "serial" : "integer", (column) => column.primaryKey())
    .addColumn("id", "text", (column) => column.notNull().unique())
    .addColumn("project", "text")
    .addColumn("status", "text")
    .addColumn("started_at", "double precision")
    .addColumn("updated_at", "double precision")
    .addColumn("passed", "integer")
    .addColumn("failed", "integer")
    .addColumn("errored", "integer")
    .addColumn("spent", "double precision")
    .addColumn("last_cursor", "integer")
    .addColumn("start_cursor", "integer")
    .addColumn("header", "text")
    .addColumn("error", "text")
    .execute();
  await schema
    .createTable("alidade_events")
    .addColumn("run", "integer")
    .addColumn("cursor", "integer")
    .addColumn("trial", "text")
    .addColumn("type", "text")
    .addColumn("body", "text")
    .addPrimaryKeyConstraint("alidade_events_key", ["run", "cursor"])
    .execute();
  await schema
    .createIndex("alidade_events_by_trial")
    .on("alidade_events")
    .columns(["run", "trial", "cursor"])
    .execute();
  await schema
    .createTable("alidade_trials")
    .addColumn("run", "integer")
    .addColumn("id", "text")
    .addColumn("position", "integer")
    .addColumn("attempt", "integer")
    .addColumn("cursor", "integer")
    .addColumn("status", "text")
    .addColumn("benchmark", "text")
    .addColumn("agent", "text")
    .addColumn("task", "text")
    .addColumn("category", "text")
    .addColumn("search", "text")
    .addPrimaryKeyConstraint("alidade_trials_key", ["run", "id"])
    .execute();
  await schema
    .createIndex("alidade_trials_in_order")
    .on("alidade_trials")
    .columns(["run", "position", "attempt", "id"])
    .execute();
  await schema
    .createTable("alidade_toolsets")
    .addColumn("run", "integer")
    .addColumn("hash", "text")
    .addColumn("cursor", "integer")
    .addPrimaryKeyConstraint("alidade_toolsets_key", ["run", "hash"])
    .execute();
}

export const JOURNAL: Schema = { name: "journal", migrations: [createJournal] };
