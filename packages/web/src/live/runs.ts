import { isAlidadeError, type LoadedProgram, type RunOptions, type RunRecord, type Runtime } from "@alidade/core";

import type { Snapshot } from "../compiler.js";
import type { User } from "../contract/index.js";
import type { ServedRuns } from "../data/served-runs.js";
import type { Limits } from "../limits.js";
import { conflict, Refusal } from "../refusals.js";

export interface Work {
  /** Closed when the run has ended, or could not begin. */
  runtime: Runtime;
  programs: LoadedProgram[];
  options: RunOptions;
}

interface Job {
  user: string;
  id?: string;
  controller: AbortController;
  ended?: Promise<void>;
}

/** The runs that this process is working on. */
export class LiveRuns {
  readonly #jobs = new Set<Job>();

  constructor(
    private readonly served: ServedRuns,
    private readonly limits: Limits,
    private readonly onError: (error: unknown) => void,
  ) {}

  has(id: string): boolean {
    return this.#find(id) !== undefined;
  }

  /** Gives the run's id as soon as it is in the store. Input that is refused before that throws. */
  start(user: User, snapshot: Snapshot, work: Work): Promise<string> {
    return this.#launch(user, work, (id) => this.served.add(id, snapshot));
  }

  async resume(user: User, run: RunRecord, prepare: () => Promise<Work>): Promise<void> {
    // Its last event is stored before its servers have closed.
    if (run.status !== "running") await this.#find(run.id)?.ended;
    const refuse = (): never => conflict("still-running", `Run ${run.id} is still running.`);
    if (run.status === "running") refuse();
    await this.#launch(user, await prepare()).catch((error: unknown) => {
      if (isAlidadeError(error) && error.code === "run-in-progress") refuse();
      throw error;
    });
  }

  /** Waits for its cleanups. */
  async cancel(id: string): Promise<void> {
    const job = this.#find(id);
    job?.controller.abort();
    await job?.ended;
  }

  async close(): Promise<void> {
    for (const { controller } of this.#jobs) controller.abort();
    await Promise.all([...this.#jobs].flatMap(({ ended }) => ended ?? []));
  }

  #find(id: string): Job | undefined {
    return [...this.#jobs].find((job) => job.id === id);
  }

  async #launch(user: User, work: Work, register?: (id: string) => Promise<void>): Promise<string> {
    if (user.role !== "admin" && [...this.#jobs].filter((job) => job.user === user.name).length >= this.limits.runs) {
      throw new Refusal(
        429,
        "too-many-runs",
        `You have ${this.limits.runs} runs under way. Wait for one, or cancel one.`,
      );
    }
    const job: Job = { user: user.name, controller: new AbortController() };
    this.#jobs.add(job);
    return new Promise((resolve, reject) => {
      let registered: Promise<unknown> | undefined;
      const onEvent: RunOptions["onEvent"] = ({ type, runId }) => {
        if (type !== "run.start") return;
        job.id = runId;
        registered = Promise.resolve(register?.(runId)).then(() => resolve(runId), reject);
      };
      job.ended = work.runtime
        .run(work.programs, { ...work.options, onEvent, signal: job.controller.signal })
        .catch((error: unknown) =>
          job.id === undefined
            ? reject(error instanceof Error ? error : new Error(String(error)))
            : this.onError(error),
        )
        .then(async () => {
          await registered;
          await work.runtime.close();
        })
        .catch(this.onError)
        .finally(() => this.#jobs.delete(job));
    });
  }
}
