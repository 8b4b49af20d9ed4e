import { type RunRecord, type Store, summarize, type Summary } from "@alidade/core";

const MOST_KEPT = 500;
const QUICK_MS = 100;
/** A slow fold of a running run is repeated only after this many times its own length, or viewers would starve the run. */
const REST_FACTOR = 10;

interface Fold {
  cursor: number;
  summary: Promise<Summary>;
  restsUntil: number;
}

/** Folds each state of a run once, however many ask for it. */
export class Summaries {
  readonly #folds = new Map<string, Fold>();

  constructor(private readonly store: Store) {}

  of({ id, cursor, status }: RunRecord): Promise<Summary> {
    const kept = this.#folds.get(id);
    const startedAt = performance.now();
    if (kept && (kept.cursor >= cursor || (status === "running" && startedAt < kept.restsUntil))) return kept.summary;

    const fold: Fold = { cursor, summary: summarize(this.store.trials(id)), restsUntil: Infinity };
    fold.summary.then(
      () => {
        const ms = performance.now() - startedAt;
        fold.restsUntil = ms < QUICK_MS ? 0 : performance.now() + ms * REST_FACTOR;
      },
      () => this.#folds.delete(id),
    );
    const [oldest = ""] = this.#folds.keys();
    if (!kept && this.#folds.size >= MOST_KEPT) this.#folds.delete(oldest);
    this.#folds.set(id, fold);
    return fold.summary;
  }
}
