import { hostname } from "node:os";

import { childController, type JoinedRun, type JoinOptions, type Runtime, toErrorRecord } from "@alidade/core";
import type { Redis } from "ioredis";

import type { TrialJob } from "./connection.js";
import type { Lease } from "./lease.js";
import { Round, type Terms } from "./round.js";

const WATCH_MS = 200;

interface Part {
  round: Round;
  controller: ReturnType<typeof childController>;
  run: Promise<JoinedRun>;
  work: Set<Promise<unknown>>;
}

export interface JoinedRoundsOptions extends Pick<JoinOptions, "folder" | "onEvent"> {
  runtime: Runtime;
  redis: Redis;
  lease: Lease;
  signal: AbortSignal;
  onNotice?: ((message: string) => void) | undefined;
}

/** The runs in which a worker takes part. Each is loaded at its first job, and released when its round closes. */
export class JoinedRounds {
  readonly #parts = new Map<string, Part>();
  readonly #leaving = new Set<Promise<void>>();
  readonly #timer = setInterval(() => this.#watch(), WATCH_MS);

  constructor(private readonly options: JoinedRoundsOptions) {}

  /** Does nothing when the round is over. A trial that is not reported done is offered again. */
  async runTrial({ runId, trial, round: id }: TrialJob): Promise<void> {
    const round = new Round(this.options.redis, id);
    const terms = await round.terms();
    if (!terms?.isOpen) return;
    const part = this.#partIn(round, runId, terms);
    const work = this.#attempt(part, trial);
    part.work.add(work);
    await work.finally(() => part.work.delete(work));
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    for (const part of this.#parts.values()) part.controller.abort();
    await Promise.all(this.#leaving);
  }

  async #attempt({ round, run, controller }: Part, trial: string): Promise<void> {
    let joined: JoinedRun | undefined;
    let failure: JoinedRun["error"];
    try {
      joined = await run;
      if (!joined.error && !controller.signal.aborted && (await joined.runTrial(trial))) await round.reportDone(trial);
    } catch (error) {
      const { code, message } = toErrorRecord(error, "invalid-input");
      if (!controller.signal.aborted) failure = { code, message: `A worker on ${hostname()} cannot go on. ${message}` };
    }
    failure = joined?.error ?? failure;
    if (failure) await round.reportFailure(failure);
  }

  #partIn(round: Round, runId: string, { maxCost }: Terms): Part {
    const known = this.#parts.get(round.id);
    if (known) return known;
    const { runtime, lease, signal, folder, onEvent, onNotice } = this.options;
    const controller = childController(signal, lease.signal);
    const run = runtime.join(runId, { maxCost, folder, onEvent, signal: controller.signal });
    run.then(
      () => onNotice?.(`Working on run ${runId}.`),
      (error: unknown) =>
        controller.signal.aborted || onNotice?.(`Cannot work on run ${runId}. ${toErrorRecord(error).message}`),
    );
    const part: Part = { round, controller, run, work: new Set() };
    this.#parts.set(round.id, part);
    controller.signal.addEventListener("abort", () => {
      this.#parts.delete(round.id);
      const leaving: Promise<void> = this.#leave(part).finally(() => this.#leaving.delete(leaving));
      this.#leaving.add(leaving);
    });
    return part;
  }

  /** The servers stay up until the cancelled trials have cleaned up. */
  async #leave({ controller, work, run }: Part): Promise<void> {
    controller.release();
    await Promise.allSettled(work);
    await (await run.catch(() => undefined))?.close();
  }

  #watch(): void {
    const { redis, lease } = this.options;
    if (redis.status !== "ready") return;
    for (const { round, controller } of this.#parts.values()) {
      round.terms().then(
        (terms) => (terms ? terms.isOpen : lease.isInGrace) || controller.abort(),
        () => undefined,
      );
    }
  }
}
