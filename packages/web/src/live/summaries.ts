import { type RunRecord, type Store, summarize, type Summary } from "@alidade/core";

const MOST_KEPT = 500;

/** Folds each state of a run once, however many ask for it. */
export class Summaries {
  readonly #kept = new Map<string, { cursor: number; summary: Promise<Summary> }>();

  constructor(private readonly store: Store) {}

  of({ id, cursor }: RunRecord): Promise<Summary> {
    const kept = this.#kept.get(id);
    if (kept && kept.cursor >= cursor) return kept.summary;
    const summary = summarize(this.store.trials(id));
    summary.catch(() => this.#kept.delete(id));
    const [oldest = ""] = this.#kept.keys();
    if (!kept && this.#kept.size >= MOST_KEPT) this.#kept.delete(oldest);
    this.#kept.set(id, { cursor, summary });
    return summary;
  }
}
