import { AlidadeError } from "../errors.js";
import type { Budget, Waiter } from "./coordination.js";
import { Gate } from "../concurrency/gate.js";

export function budgetSpent(limit: number, spent: number): AlidadeError {
  return new AlidadeError(
    "budget-spent",
    `The run has spent $${spent.toFixed(4)}, and its limit is $${limit}. Resume it with a higher --max-cost.`,
    { fatal: true },
  );
}

/**
 * A call's cost is known only afterwards. So calls overlap only while the dearest one so far would fit for each of
 * them, and near the limit they go one at a time.
 */
export class LocalBudget implements Budget {
  #inFlight = 0;
  #dearest: number | undefined;
  readonly #gate = new Gate(() => {
    const fits = this.#dearest !== undefined && this.spent + (this.#inFlight + 1) * this.#dearest <= this.limit;
    return (this.#inFlight === 0 || fits) && ++this.#inFlight > 0;
  });

  constructor(
    private readonly limit: number,
    private spent: number,
  ) {}

  get callsLeft(): number {
    if (this.#dearest === 0) return Infinity;
    return (this.limit - this.spent) / (this.#dearest ?? Infinity);
  }

  async spend<T>(waiter: Waiter, call: () => Promise<T>, costOf: (result: T) => number): Promise<T> {
    const turn = this.#gate.enter(waiter.signal, waiter.rank);
    if (turn) await waiter.waiting(turn);
    try {
      if (this.spent >= this.limit) throw budgetSpent(this.limit, this.spent);
      const result = await call();
      const cost = costOf(result);
      this.spent += cost;
      this.#dearest = Math.max(this.#dearest ?? 0, cost);
      return result;
    } finally {
      this.#inFlight--;
      this.#gate.admit();
    }
  }
}
