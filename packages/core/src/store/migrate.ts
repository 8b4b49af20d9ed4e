import type { Kysely } from "kysely";

import { invalidInput } from "../errors.js";
import type { Backend, Database } from "./backend.js";
import type { Schema } from "./store.js";

async function versionOf(database: Database, schema: Schema, storeName: string): Promise<number> {
  const row = await database
    .selectFrom("alidade_formats")
    .select("version")
    .where("name", "=", schema.name)
    .executeTakeFirst();
  const version = row?.version ?? 0;
  if (version <= schema.migrations.length) return version;
  throw invalidInput(
    "store-too-new",
    `The store ${storeName} was written by a newer Alidade: its ${schema.name} format is version ${version}, and this ` +
      `one reads up to ${schema.migrations.length}. Upgrade Alidade, or name another store with --store.`,
  );
}

/** Applies the missing migrations in one transaction. Of several processes, one does the work and the rest wait. */
export async function migrate(backend: Backend, schema: Schema): Promise<void> {
  const { database, name, engine } = backend;
  const version = schema.migrations.length;
  if (!(await backend.exists())) await backend.prepare();
  else if ((await versionOf(database, schema, name)) === version) return;

  await database.transaction().execute(async (transaction) => {
    await backend.lockSchema(transaction);
    await transaction.schema
      .createTable("alidade_formats")
      .ifNotExists()
      .addColumn("name", "text", (column) => column.primaryKey())
      .addColumn("version", "integer", (column) => column.notNull())
      .execute();
    for (const migration of schema.migrations.slice(await versionOf(transaction, schema, name))) {
      await migration(transaction as unknown as Kysely<unknown>, engine);
    }
    await transaction
      .insertInto("alidade_formats")
      .values({ name: schema.name, version })
      .onConflict((conflict) => conflict.column("name").doUpdateSet({ version }))
      .execute();
  });
}
