import { LocalBudget } from "./budget.js";
import { Gate } from "../concurrency/gate.js";
import { AdaptiveThrottle } from "./throttle.js";

/** What a caller needs in order to wait its turn. */
export interface Waiter {
  signal: AbortSignal;
  /** Older trials have lower ranks and go first, so that trials finish instead of all advancing together. */
  rank: number;
  /** Stops the trial's clock during `wait`. */
  waiting<T>(wait: Promise<T>): Promise<T>;
}

export interface Budget {
  /** How many more calls as dear as the dearest so far it would pay for, where that is known in this process. */
  readonly callsLeft?: number;
  /** Runs a call, or throws a fatal `budget-spent`. */
  spend<T>(waiter: Waiter, call: () => Promise<T>, costOf: (result: T) => number): Promise<T>;
}

export interface Throttle {
  /** How many calls may be in flight now. */
  readonly width: number;
  /** Runs a call when there is room, and learns from how it ends. */
  run<T>(waiter: Waiter, call: () => Promise<T>): Promise<T>;
}

export interface LockHolder {
  runId: string;
  trial: string;
}

/** What must hold across everything that works on a run. The default holds within one process. */
export interface Coordination {
  /** Resolves to the function that unlocks. Should the process die, `holder` is the trial to clean up first. */
  lock(key: string, signal: AbortSignal, holder?: LockHolder): Promise<() => void | Promise<void>>;
  budget(run: { runId: string; limit: number; spent: number }): Budget;
  /** `key` names one model at one endpoint. */
  throttle(model: { runId: string; key: string; ceiling: number; onWiden: () => void }): Throttle;
}

export function localCoordination(): Coordination {
  const held = new Set<string>();
  const gates = new Map<string, Gate>();
  return {
    async lock(key, signal) {
      const gate = gates.get(key) ?? new Gate(() => !held.has(key) && held.add(key).has(key));
      gates.set(key, gate);
      await gate.enter(signal);
      return () => {
        held.delete(key);
        gate.admit();
      };
    },
    budget: ({ limit, spent }) => new LocalBudget(limit, spent),
    throttle: ({ ceiling, onWiden }) => new AdaptiveThrottle(ceiling, onWiden),
  };
}
