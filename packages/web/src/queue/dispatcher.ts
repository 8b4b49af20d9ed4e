import { randomBytes } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";

import { AlidadeError, type Dispatch, untilAborted } from "@alidade/core";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";

import { connect, PREFIX, QUEUE_NAME, type QueueOptions, type TrialJob } from "./connection.js";
import { Round } from "./round.js";
import { scriptsOn } from "./scripts.js";

/** Trials on the queue at once. The rest wait here, so that several runs take turns. */
const DEFAULT_WINDOW = 2048;
const TICK_MS = 25;
/** How often every unfinished trial is offered again. BullMQ ignores a job that it still has. */
const OFFER_AGAIN_MS = 3000;
/** A trial that keeps killing its worker would take down all of them. */
const MOST_STARTS = 8;
const GIVE_UP_ON_REDIS_MS = 5000;

export interface Dispatcher {
  /** Give it to `runtime.run` as `dispatch`. */
  dispatch: (work: Dispatch) => Promise<void>;
  close(): Promise<void>;
}

/** Hands a run's trials to workers. The store is the record: whatever Redis loses is offered again. */
export async function openDispatcher(options: QueueOptions): Promise<Dispatcher> {
  const redis = await connect(options);
  const queue = new Queue<TrialJob>(QUEUE_NAME, {
    connection: redis,
    prefix: PREFIX,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    streams: { events: { maxLen: 100 } },
  });
  // The connection tells of outages.
  queue.on("error", () => undefined);
  return {
    dispatch: (work) => dispatch(work, redis, queue, options),
    async close() {
      await queue.close();
      redis.disconnect();
    },
  };
}

async function dispatch(work: Dispatch, redis: Redis, queue: Queue<TrialJob>, options: QueueOptions): Promise<void> {
  const { runId, trials, signal, maxCost, concurrency = DEFAULT_WINDOW } = work;
  const round = new Round(redis, `${runId}-${randomBytes(4).toString("hex")}`);
  const run = scriptsOn(redis);
  const census = (): Promise<[workers: number, locks: number]> => run("census", [runId]);
  const showNews = await followStore(work);
  const offer = (ids: readonly string[]): Promise<unknown> =>
    queue.addBulk(
      ids.map((trial) => ({
        name: "trial",
        data: { runId, trial, round: round.id },
        opts: { jobId: `${round.id}-${trial}` },
      })),
    );

  const open = new Set<string>();
  let next = 0;
  let offeredAt = -Infinity;
  let hadWorkers = true;
  const tick = async (): Promise<void> => {
    const [done, failure] = await Promise.all([
      round.takeDone(),
      round.failure(),
      round.announce({ isOpen: true, maxCost }),
    ]);
    if (failure) throw new AlidadeError(failure.code, failure.message);
    done.forEach((trial) => open.delete(trial));
    const fresh = trials.slice(next, next + concurrency - open.size);
    next += fresh.length;
    fresh.forEach((trial) => open.add(trial));
    if (performance.now() - offeredAt < OFFER_AGAIN_MS) return void (await offer(fresh));
    offeredAt = performance.now();
    await offer([...open]);
    const hasWorkers = (await census())[0] > 0;
    if (hadWorkers && !hasWorkers)
      options.onNotice?.("Waiting for a worker. Start one with `alidade worker --queue URL`.");
    hadWorkers = hasWorkers;
  };

  try {
    do {
      await Promise.all([untilAborted(tick(), signal), showNews(), delay(TICK_MS)]);
    } while (open.size > 0);
  } catch (error) {
    if (!signal.aborted) work.stop(error);
  }
  // Workers now cancel what they hold, and the run is over once their cleanups are.
  const patiently = <T>(reply: Promise<T>): Promise<T | undefined> =>
    untilAborted(reply, AbortSignal.timeout(GIVE_UP_ON_REDIS_MS)).catch(() => undefined);
  await patiently(round.announce({ isOpen: false }));
  while (open.size > 0 && (await patiently(census()))?.[1]) await delay(TICK_MS);
  await showNews();
}

/** Returns the function that shows what workers have stored since it was last called. */
async function followStore(work: Dispatch): Promise<() => Promise<void>> {
  const { store, runId } = work;
  const starts = new Map<string, number>();
  let after = 0;
  for await (const { cursor } of store.events(runId, { types: ["run.start"] })) after = cursor;
  let reading = Promise.resolve();
  const read = async (): Promise<void> => {
    for await (const { cursor, ...event } of store.events(runId, { after })) {
      after = cursor;
      work.show(event);
      if (event.type === "trial.end") starts.delete(event.trial);
      if (event.type !== "trial.start") continue;
      const count = (starts.get(event.trial) ?? 0) + 1;
      starts.set(event.trial, count);
      if (count <= MOST_STARTS) continue;
      const message = `Workers began ${event.identity.task} ${MOST_STARTS} times, and died or lost Redis each time.`;
      work.stop(new AlidadeError("workers-dying", message));
    }
  };
  return () => (reading = reading.then(read));
}
