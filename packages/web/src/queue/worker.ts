import {
  childController,
  createRuntime,
  type JoinOptions,
  type LockHolder,
  messageOf,
  type RuntimeOptions,
  untilAborted,
} from "@alidade/core";
import { Worker } from "bullmq";

import { connect, PREFIX, QUEUE_NAME, type QueueOptions, type TrialJob } from "./connection.js";
import { sharedCoordination } from "./coordination.js";
import { JoinedRounds } from "./joined-rounds.js";
import { Lease, nameOf } from "./lease.js";
import { scriptsOn } from "./scripts.js";

const DEFAULT_CONCURRENCY = 64;
const DEFAULT_LEASE_SECONDS = 20;

export interface WorkerOptions extends QueueOptions, RuntimeOptions, Pick<JoinOptions, "folder" | "onEvent"> {
  /** The most trials at once on this worker. */
  concurrency?: number | undefined;
  /** Seconds of silence after which this worker counts as dead, and others take over its trials. */
  lease?: number | undefined;
}

export interface TrialWorker {
  /** Takes no new trial, and settles when those it has are finished. */
  drain(): Promise<void>;
  /** Cancels its trials for other workers to take up, and settles after their cleanups. */
  close(): Promise<void>;
}

/** Runs trials from the queue, with this process's plugins and secrets, into the shared store. */
export async function startWorker(options: WorkerOptions): Promise<TrialWorker> {
  const { folder, onNotice, concurrency = DEFAULT_CONCURRENCY } = options;
  const ms = Math.round(1000 * (options.lease ?? DEFAULT_LEASE_SECONDS));
  const redis = await connect(options);
  const run = scriptsOn(redis);
  const closing = childController();
  const recoveries = new Map<string, Promise<void>>();
  const lease: Lease = new Lease({ redis, run, ms, recover });
  const runtime = createRuntime({
    ...options,
    configure(container) {
      container.rebind("coordination").toConstantValue(sharedCoordination(lease, run));
      options.configure?.(container);
    },
  });
  const rounds = new JoinedRounds({ ...options, runtime, redis, lease, signal: closing.signal });

  /** BullMQ may hand a job out twice. The claim keeps two workers from having one trial at once. */
  async function claiming(holder: LockHolder, work: () => Promise<void>): Promise<void> {
    const release = await lease.lock(`trial:${nameOf(holder)}`, closing.signal, holder);
    await work().finally(release);
  }

  /** It takes no slot, since every slot may hold a trial that waits for the dead one's lock. */
  function recover(holder: LockHolder): Promise<void> {
    const name = nameOf(holder);
    const cleanUp = async (): Promise<void> => {
      try {
        const joined = await runtime.join(holder.runId, { folder, signal: lease.signal });
        await joined.cleanUp(holder.trial).finally(() => joined.close());
      } catch (error) {
        onNotice?.(`Could not clean up after a dead worker's trial of run ${holder.runId}. ${messageOf(error)}`);
      }
      await run("abandon", [name]);
    };
    const recovery = recoveries.get(name) ?? claiming(holder, cleanUp).finally(() => recoveries.delete(name));
    recoveries.set(name, recovery);
    return recovery;
  }

  const release = async (): Promise<void> => {
    await rounds.close();
    await runtime.close();
    lease.end();
    if (redis.status === "ready") await redis.quit();
    else redis.disconnect();
  };
  try {
    await Promise.all([runtime.store(), lease.begin()]);
  } catch (error) {
    await release();
    throw error;
  }

  const worker = new Worker<TrialJob>(QUEUE_NAME, ({ data }) => claiming(data, () => rounds.runTrial(data)), {
    connection: redis,
    prefix: PREFIX,
    concurrency,
    lockDuration: ms,
    stalledInterval: Math.ceil(ms / 4),
    runRetryDelay: 500,
  });
  // The connection tells of outages, and a job that BullMQ loses track of is offered again.
  worker.on("error", () => undefined);

  let ending: Promise<void> | undefined;
  const drain = (): Promise<void> =>
    (ending ??= untilAborted(worker.close(), closing.signal)
      .catch(() => undefined)
      .then(release));
  return {
    drain,
    close() {
      closing.abort();
      return drain();
    },
  };
}
