import type { Session } from "./session.js";

const DEFAULT_CONCURRENCY = 256;
/** When no model sets the pace. */
const UNPACED_CONCURRENCY = 64;
/** What a trial is taken to need of a cost limit, which should buy verdicts and not a start on every trial. */
const CALLS_PER_TRIAL = 10;

/**
 * Works through `items`, as many at once as the models can keep busy and never more than `ceiling`. A failure stops
 * the session. It settles when nothing is running any more.
 */
export function schedule<Item>(
  session: Session,
  items: Iterable<Item>,
  work: (item: Item) => Promise<void>,
  { ceiling = DEFAULT_CONCURRENCY, isPaced }: { ceiling: number | undefined; isPaced: boolean },
): Promise<void> {
  const { models, signal } = session.effects;
  const iterator = items[Symbol.iterator]();
  let running = 0;
  let isExhausted = false;
  const affordable = (): number =>
    Math.max(1, Math.floor((session.effects.budget?.callsLeft ?? Infinity) / CALLS_PER_TRIAL));
  // Trials also spend time in tools and checks, so twice as many run as the models take calls.
  const capacity = (): number => Math.min(ceiling, affordable(), isPaced ? 2 * models.width : UNPACED_CONCURRENCY);
  return new Promise((resolve) => {
    const fill = (): void => {
      while (!isExhausted && !signal.aborted && running < capacity()) {
        const next = iterator.next();
        if (next.done) isExhausted = true;
        else void start(next.value);
      }
      if (running === 0) resolve();
    };
    const start = async (item: Item): Promise<void> => {
      running++;
      await work(item).catch((error: unknown) => signal.aborted || session.stop(error));
      running--;
      fill();
    };
    models.onWiden = fill;
    fill();
  });
}
