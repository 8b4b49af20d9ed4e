import { AlidadeError, invalidInput, messageOf, untilAborted } from "@alidade/core";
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

function hostOf(url: string): string {
  const refuse = (rule: string): AlidadeError => invalidInput("invalid-option", rule);
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url)) throw refuse("The queue must be a redis:// or rediss:// URL.");
  const { host, pathname } = new URL(url);
  if (!/^\/?\d*$/.test(pathname)) throw refuse("The path of the queue's URL must be a database number.");
  try {
    decodeURIComponent(url);
  } catch {
    throw refuse("Write a `%` in the queue's URL as `%25`.");
  }
  return host;
}

/** Fails at once when Redis is not there. Later, commands wait for it to come back. */
export async function connect({ url, onNotice }: QueueOptions): Promise<Redis> {
  const host = hostOf(url);
  let state: "starting" | "up" | "down" = "starting";
  let reason: Error | undefined;
  const redis = new Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_LIMIT_MS,
    maxRetriesPerRequest: null,
    retryStrategy: () => (state === "starting" ? null : RECONNECT_MS),
  });
  redis.on("error", (error) => (reason = error));
  try {
    // `connectTimeout` covers only the socket. The write finds a replica, or a Redis that is full.
    const ready = redis.connect().then(() => redis.set(`${PREFIX}:probe`, 1, "EX", 1));
    await untilAborted(ready, AbortSignal.timeout(CONNECT_LIMIT_MS));
    // When its database number is refused, ioredis reports that and goes on in database 0.
    if (reason) throw reason;
  } catch (cause) {
    redis.disconnect();
    const message = `Redis at ${host} cannot be used: ${messageOf(reason ?? cause) || "the connection was refused."}`;
    throw invalidInput("queue-unreachable", message);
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
