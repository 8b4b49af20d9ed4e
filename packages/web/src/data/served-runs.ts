import type { Snapshot } from "../compiler.js";
import type { Database } from "./tables.js";

/** The files that each run of the API was started with, from which it is resumed. */
export class ServedRuns {
  constructor(private readonly database: Database) {}

  async add(run: string, snapshot: Snapshot): Promise<void> {
    await this.database
      .insertInto("alidade_served_runs")
      .values({ run, snapshot: JSON.stringify(snapshot) })
      .execute();
  }

  /** Undefined for a run that the command line started. */
  async snapshotOf(run: string): Promise<Snapshot | undefined> {
    const row = await this.database
      .selectFrom("alidade_served_runs")
      .select("snapshot")
      .where("run", "=", run)
      .executeTakeFirst();
    return row && (JSON.parse(row.snapshot) as Snapshot);
  }
}
