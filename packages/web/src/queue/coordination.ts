import {
  type Budget,
  budgetSpent,
  type Coordination,
  isAlidadeError,
  localCoordination,
  LONGEST_WAIT_MS,
  type Throttle,
} from "@alidade/core";

import type { Lease } from "./lease.js";
import type { RunScript } from "./scripts.js";

/** Locks, budgets and rate limits that hold across workers. A dead worker's share lapses with its lease. */
export function sharedCoordination(lease: Lease, run: RunScript): Coordination {
  const local = localCoordination();
  let seats = 0;
  const newSeat = (): string => `${lease.worker} ${seats++}`;

  function budget({ runId, limit, spent }: Parameters<Coordination["budget"]>[0]): Budget {
    const subject = `budget:${runId}`;
    // Sent with each call, so that a Redis that lost its data learns it again.
    let known = spent;
    return {
      async spend(waiter, call, costOf) {
        const seat = newSeat();
        let cost = -1;
        const enter = async (): Promise<boolean> => {
          const [isIn, total] = await run<[number, string]>("enterBudget", [seat, limit, known], subject);
          known = Math.max(known, Number(total));
          return isIn === 1;
        };
        try {
          await waiter.waiting(lease.poll(subject, waiter.signal, enter));
          if (known >= limit) throw budgetSpent(limit, known);
          const result = await call();
          cost = costOf(result);
          known += cost;
          return result;
        } finally {
          run<string>("leaveBudget", [seat, cost], subject).then(
            (total) => (known = Math.max(known, Number(total))),
            () => undefined,
          );
        }
      },
    };
  }

  /** Each worker finds its own width, as TCP senders do. The ceiling and `Retry-After` hold for all of them. */
  function throttle(model: Parameters<Coordination["throttle"]>[0]): Throttle {
    const own = local.throttle(model);
    const subject = `model:${model.key}`;
    return {
      get width() {
        return own.width;
      },
      run: (waiter, call) =>
        own.run(waiter, async () => {
          const seat = newSeat();
          const enter = async (): Promise<boolean> => (await run("enterModel", [seat, model.ceiling], subject)) === 1;
          let pause = 0;
          try {
            await waiter.waiting(lease.poll(subject, waiter.signal, enter));
            return await call();
          } catch (error) {
            if (isAlidadeError(error) && error.code === "rate-limited") pause = Math.ceil(error.retryAfterMs ?? 0);
            throw error;
          } finally {
            run("leaveModel", [seat, pause <= LONGEST_WAIT_MS ? pause : 0], subject).catch(() => undefined);
          }
        }),
    };
  }

  return { lock: lease.lock, budget, throttle };
}
