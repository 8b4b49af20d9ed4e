import type { Snapshot } from "../compiler.js";
import type { Database } from "./tables.js";

export const HEARTBEAT_MS = 5000;
const SILENCE_MS = 30_000;

/** What servers know of the runs that they started or resumed: their files, and whether one is still at work. */
export class ServedRuns {
  constructor(private readonly database: Database) {}

  async add(run: string, snapshot: Snapshot): Promise<void> {
    await this.database
      .insertInto("alidade_served_runs")
      .values({ run, snapshot: JSON.stringify(snapshot), alive_at: Date.now() })
      .execute();
  }

  /** Undefined for a run that the command line started. */
  async snapshotOf(run: string): Promise<Snapshot | undefined> {
    const row = await this.database
      .selectFrom("alidade_served_runs")
      .select("snapshot")
      .where("run", "=", run)
      .executeTakeFirst();
    return row?.snapshot ? (JSON.parse(row.snapshot) as Snapshot) : undefined;
  }

  /** `abandoned`: its server died. Undefined when no server has taken it up. */
  async stateOf(run: string): Promise<"alive" | "abandoned" | undefined> {
    const row = await this.database
      .selectFrom("alidade_served_runs")
      .select("alive_at")
      .where("run", "=", run)
      .executeTakeFirst();
    if (!row?.alive_at) return undefined;
    return row.alive_at > Date.now() - SILENCE_MS ? "alive" : "abandoned";
  }

  /** Of several who ask at once, one gets it. */
  async claim(run: string): Promise<boolean> {
    const now = Date.now();
    const claimed = await this.database
      .insertInto("alidade_served_runs")
      .values({ run, snapshot: null, alive_at: now })
      .onConflict((clash) =>
        clash
          .column("run")
          .doUpdateSet({ alive_at: now })
          .where("alidade_served_runs.alive_at", "<=", now - SILENCE_MS),
      )
      .returning("run")
      .executeTakeFirst();
    return claimed !== undefined;
  }

  async keepAlive(run: string): Promise<void> {
    await this.database
      .updateTable("alidade_served_runs")
      .set({ alive_at: Date.now() })
      .where("run", "=", run)
      .where("alive_at", ">", 0)
      .execute();
  }

  async release(run: string): Promise<void> {
    await this.database.updateTable("alidade_served_runs").set({ alive_at: 0 }).where("run", "=", run).execute();
  }
}
