import type { Schema, Store } from "@alidade/core";
import type { ColumnDefinitionBuilder, Kysely } from "kysely";

import type { ProjectFile, ProjectRole, Role } from "../contract/index.js";

/** The admin whom the printed link signs in. Every store has it. */
export const OPERATOR = "operator";

/** Files' text is kept as JSON, since neither engine keeps a NUL or a lone surrogate. Flags are 0 or 1. */
interface Tables {
  alidade_users: { name: string; role: Role; created_at: number };
  alidade_tokens: {
    id: string;
    hash: string;
    user_name: string;
    label: string;
    created_at: number;
    expires_at: number | null;
  };
  alidade_projects: { name: string; description: string; restricted: number; created_at: number };
  alidade_grants: { project: string; user_name: string; role: ProjectRole };
  /** `release` is empty for a project's current files. */
  alidade_files: {
    project: string;
    release: string;
    path: string;
    kind: ProjectFile["kind"];
    hash: string;
    bytes: number;
    text: string;
    updated_at: number;
    updated_by: string;
  };
  alidade_releases: {
    project: string;
    tag: string;
    notes: string;
    restricted: number;
    created_at: number;
    created_by: string;
  };
  alidade_served_runs: { run: string; snapshot: string };
}

export type Database = Kysely<Tables>;

const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();
const partOf =
  (owner: string) =>
  (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
    column.references(owner).onDelete("cascade");
const TIME = "double precision";

async function createTables(database: Kysely<unknown>): Promise<void> {
  const { schema } = database;
  const tables = [
    schema
      .createTable("alidade_users")
      .addColumn("name", "text", key)
      .addColumn("role", "text")
      .addColumn("created_at", TIME),
    schema
      .createTable("alidade_tokens")
      .addColumn("id", "text", key)
      .addColumn("hash", "text", (column) => column.unique())
      .addColumn("user_name", "text", partOf("alidade_users.name"))
      .addColumn("label", "text")
      .addColumn("created_at", TIME)
      .addColumn("expires_at", TIME),
    schema
      .createTable("alidade_projects")
      .addColumn("name", "text", key)
      .addColumn("description", "text")
      .addColumn("restricted", "integer")
      .addColumn("created_at", TIME),
    schema
      .createTable("alidade_grants")
      .addColumn("project", "text", partOf("alidade_projects.name"))
      .addColumn("user_name", "text", partOf("alidade_users.name"))
      .addColumn("role", "text")
      .addPrimaryKeyConstraint("alidade_grants_key", ["user_name", "project"]),
    schema
      .createTable("alidade_files")
      .addColumn("project", "text", partOf("alidade_projects.name"))
      .addColumn("release", "text")
      .addColumn("path", "text")
      .addColumn("kind", "text")
      .addColumn("hash", "text")
      .addColumn("bytes", "integer")
      .addColumn("updated_at", TIME)
      .addColumn("updated_by", "text")
      .addColumn("text", "text")
      .addPrimaryKeyConstraint("alidade_files_key", ["project", "release", "path"]),
    schema
      .createTable("alidade_releases")
      .addColumn("project", "text", partOf("alidade_projects.name"))
      .addColumn("tag", "text")
      .addColumn("notes", "text")
      .addColumn("restricted", "integer")
      .addColumn("created_at", TIME)
      .addColumn("created_by", "text")
      .addPrimaryKeyConstraint("alidade_releases_key", ["project", "tag"]),
    schema
      .createTable("alidade_served_runs")
      .addColumn("run", "text", (column) => partOf("alidade_runs.id")(key(column)))
      .addColumn("snapshot", "text"),
  ];
  for (const table of tables) await table.execute();
  await (database as Database)
    .insertInto("alidade_users")
    .values({ name: OPERATOR, role: "admin", created_at: Date.now() })
    .execute();
}

const WEB: Schema = { name: "web", migrations: [createTables] };

export function openTables(store: Store): Promise<Database> {
  return store.extend<Tables>(WEB);
}
