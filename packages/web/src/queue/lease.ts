import { randomBytes } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";

import { childController, localCoordination, type LockHolder, untilAborted } from "@alidade/core";
import type { Redis } from "ioredis";

import type { RunScript } from "./scripts.js";

const POLL_MS = 20;
/** After Redis comes back, perhaps empty, holders get this long to put their locks back before anyone takes one. */
const GRACE_MS = 2000;
/** The share of a lease after which a worker that cannot renew it lets go, before anyone can take over. */
const LET_GO_AT = 0.7;

/** How Redis knows a trial that holds a lock. */
export function nameOf({ runId, trial }: LockHolder): string {
  return `${runId}/${trial}`;
}

export interface LeaseOptions {
  redis: Redis;
  run: RunScript;
  ms: number;
  /** Cleans up after a trial that died holding a lock. */
  recover: (holder: LockHolder) => Promise<void>;
}

/** A worker's standing in Redis, and the locks that last as long as it does. */
export class Lease {
  readonly worker = randomBytes(6).toString("hex");
  readonly #held = new Map<string, string>();
  readonly #local = localCoordination();
  readonly #timer: NodeJS.Timeout;
  #term = childController();
  #renewedAt = performance.now();
  #isRenewing = false;
  #graceEndsAt = 0;

  constructor(private readonly options: LeaseOptions) {
    this.#timer = setInterval(() => this.#keepUp(), Math.min(options.ms / 8, GRACE_MS / 4));
    options.redis.on("close", () => (this.#graceEndsAt = Infinity));
    options.redis.on("ready", () => (this.#graceEndsAt = performance.now() + GRACE_MS));
  }

  /** Aborts when the lease is lost. Work that starts afterwards gets a new signal. */
  get signal(): AbortSignal {
    return this.#term.signal;
  }

  /** Redis may have forgotten things that it will soon be told again. */
  get isInGrace(): boolean {
    return performance.now() < this.#graceEndsAt;
  }

  async begin(): Promise<void> {
    const uptime = Number(/uptime_in_seconds:(\d+)/.exec(await this.options.redis.info("server"))?.[1] ?? 0);
    this.#graceEndsAt = performance.now() + GRACE_MS - uptime * 1000;
    await this.#renew();
  }

  /** Repeats `attempt` until it is true. Of this worker's callers with one key, only the first asks. */
  async poll(key: string, signal: AbortSignal, attempt: () => Promise<boolean>): Promise<void> {
    const leave = await this.#local.lock(`poll ${key}`, signal);
    try {
      while (this.isInGrace || !(await untilAborted(attempt(), signal))) {
        await delay(POLL_MS);
        signal.throwIfAborted();
      }
    } finally {
      await leave();
    }
  }

  readonly lock = async (key: string, signal: AbortSignal, holder?: LockHolder): Promise<() => Promise<void>> => {
    const { run, recover } = this.options;
    const name = holder ? nameOf(holder) : "";
    const mine = `${this.worker} ${name}`;
    for (;;) {
      const leave = await this.#local.lock(key, signal);
      const unlock = async (): Promise<void> => {
        this.#held.delete(key);
        // Commands go in order, so nothing needs to wait for a Redis that is away.
        run("unlock", [key, mine]).catch(() => undefined);
        await leave();
      };
      let reply = 0 as number | string;
      await this.poll(
        key,
        signal,
        async () => (reply = await run<number | string>("lock", [key, this.worker, name])) !== 0,
      ).catch(async (error: unknown) => {
        await unlock();
        throw error;
      });
      if (typeof reply === "number") {
        this.#held.set(key, mine);
        return unlock;
      }
      // The cleanup needs this very lock.
      await leave();
      const [runId = "", trial = ""] = reply.split("/");
      await untilAborted(recover({ runId, trial }), signal);
    }
  };

  end(): void {
    clearInterval(this.#timer);
    this.options.run("renew", [0, this.worker]).catch(() => undefined);
  }

  #keepUp(): void {
    if (performance.now() - this.#renewedAt > this.options.ms * LET_GO_AT) this.#letGo();
    if (!this.#isRenewing && this.options.redis.status === "ready") this.#renew().catch(() => undefined);
  }

  async #renew(): Promise<void> {
    const sentAt = performance.now();
    this.#isRenewing = true;
    const renewal = this.options.run<number>("renew", [this.options.ms, this.worker, ...[...this.#held].flat()]);
    if (await renewal.finally(() => (this.#isRenewing = false))) this.#renewedAt = sentAt;
    else this.#letGo();
  }

  #letGo(): void {
    this.#term.abort();
    this.#term = childController();
  }
}
