import { type Counts, type RunEvent, totalTokens } from "@alidade/core";

/** What the events of a run add up to so far. */
export class RunTally {
  planned = 0;
  running = 0;
  tokens = 0;
  /** Null once a price is unknown. */
  cost: number | null = 0;
  readonly counts: Omit<Counts, "trials">;
  readonly #kept: number;
  #startedAt = 0;

  /** `earlier` are the counts of a run that is being resumed. Its errored trials run again. */
  constructor(earlier?: Counts) {
    this.counts = { passed: earlier?.passed ?? 0, failed: earlier?.failed ?? 0, errored: 0 };
    this.#kept = this.done;
  }

  get done(): number {
    return this.counts.passed + this.counts.failed + this.counts.errored;
  }

  add(event: RunEvent): void {
    if (event.type === "run.start") {
      this.planned = event.header.planned;
      this.#startedAt = event.at;
    } else if (event.type === "trial.start") {
      this.running += 1;
    } else if (event.type === "trial.end") {
      this.running = Math.max(0, this.running - 1);
      this.counts[event.result.status] += 1;
    } else if (event.type === "model" && event.reply) {
      this.tokens += totalTokens(event.reply.usage);
      if (!event.replayed) this.cost = this.cost === null || event.cost === null ? null : this.cost + event.cost;
    }
  }

  /** At the pace so far; undefined until a trial has ended. */
  remainingMs(now: number): number | undefined {
    const finished = this.done - this.#kept;
    return finished > 0 ? ((now - this.#startedAt) / finished) * (this.planned - this.done) : undefined;
  }
}
