import type { ErrorRecord } from "@alidade/core";
import type { Redis } from "ioredis";

import { PREFIX } from "./connection.js";

/** How long a round outlives the process that runs it. */
const LIFE_SECONDS = 30;
const MOST_AT_ONCE = 10_000;

export interface Terms {
  isOpen: boolean;
  maxCost?: number | undefined;
}

/** What one start of a run and its workers tell each other. Redis may lose any of it: all is said again. */
export class Round {
  readonly #key: string;

  constructor(
    private readonly redis: Redis,
    readonly id: string,
  ) {
    this.#key = `${PREFIX}:round:${id}`;
  }

  async announce(terms: Terms): Promise<void> {
    await this.redis.set(this.#key, JSON.stringify(terms), "EX", LIFE_SECONDS);
  }

  async terms(): Promise<Terms | undefined> {
    const text = await this.redis.get(this.#key);
    return text === null ? undefined : (JSON.parse(text) as Terms);
  }

  /** The trial has its verdict and is cleaned up. */
  async reportDone(trial: string): Promise<void> {
    await this.redis.pipeline().sadd(`${this.#key}:done`, trial).expire(`${this.#key}:done`, LIFE_SECONDS).exec();
  }

  takeDone(): Promise<string[]> {
    return this.redis.spop(`${this.#key}:done`, MOST_AT_ONCE);
  }

  /** `error` must be redacted. Only the first counts. */
  async reportFailure(error: ErrorRecord): Promise<void> {
    await this.redis.set(`${this.#key}:failure`, JSON.stringify(error), "EX", LIFE_SECONDS, "NX");
  }

  async failure(): Promise<ErrorRecord | undefined> {
    const text = await this.redis.get(`${this.#key}:failure`);
    return text === null ? undefined : (JSON.parse(text) as ErrorRecord);
  }
}
