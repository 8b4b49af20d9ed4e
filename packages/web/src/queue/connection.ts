import { AlidadeError, messageOf } from "@alidade/core";
import { Redis } from "ioredis";

export const QUEUE_NAME = "trials";
export const PREFIX = "alidade";
const RECONNECT_MS = 250;
const CONNECT_LIMIT_MS = 10_000;

/** All that a job holds. Specs, secrets and results never pass through Redis. */
export interface TrialJob {
  runId: string;
  trial: string;
  /** Differs each time that the run is started or resumed, so that the jobs of an earlier start lapse. */
  round: string;
}

export interface QueueOptions {
  /** `redis://` or `rediss://`. */
  url: string;
  /** Told when Redis goes away or comes back, and of whatever else an operator should see. */
  onNotice?: ((message: string) => void) | undefined;
}

/** Fails at once when Redis is not there. Later, commands wait for it to come back. */
export async function connect({ url, onNotice }: QueueOptions): Promise<Redis> {
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url)) {
    throw new AlidadeError("invalid-option", "The queue must be a redis:// or rediss:// URL.", { invalidInput: true });
  }
  const { host } = new URL(url);
  let state: "starting" | "up" | "down" = "starting";
  let reason: unknown;
  const redis = new Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_LIMIT_MS,
    maxRetriesPerRequest: null,
    retryStrategy: () => (state === "starting" ? null : RECONNECT_MS),
  });
  redis.on("error", (error) => (reason = error));
  try {
    await redis.connect();
  } catch (cause) {
    const message = `Redis at ${host} cannot be used: ${messageOf(reason ?? cause) || "the connection was refused."}`;
    throw new AlidadeError("queue-unreachable", message, { invalidInput: true });
  }
  state = "up";
  redis.on("reconnecting", () => {
    if (state === "up") onNotice?.(`Lost Redis at ${host}. Waiting for it to come back.`);
    state = "down";
  });
  redis.on("ready", () => {
    if (state === "down") onNotice?.(`Redis at ${host} is back.`);
    state = "up";
  });
  return redis;
}
