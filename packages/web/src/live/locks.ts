import type { Coordination } from "@alidade/core";

const REMINDER_MS = 500;

/** Tells `onWaiting`, again and again, of each lock that is waited for, and adds those that were taken to `held`. */
export function watchLocks(shared: Coordination, onWaiting: (key: string) => void, held?: Set<string>): Coordination {
  return {
    throttle: (...input) => shared.throttle(...input),
    budget: (...input) => shared.budget(...input),
    async lock(key, ...rest) {
      const reminder = setInterval(onWaiting, REMINDER_MS, key);
      const release = await shared.lock(key, ...rest).finally(() => clearInterval(reminder));
      held?.add(key);
      return release;
    },
  };
}
