import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Models } from "../effects/models.js";
import type { RunEffects } from "../effects/run-effects.js";
import { childController } from "../concurrency/signals.js";
import { Toolsets } from "../effects/toolsets.js";
import { type ErrorRecord, toErrorRecord } from "../errors.js";
import type { RunEventBody } from "../journal/events.js";
import { Journal } from "../journal/journal.js";
import { Redactor } from "../journal/redactor.js";
import type { RunStatus } from "../journal/results.js";
import { createOtlpExporter } from "../tracing/exporter.js";
import type { Services } from "../services.js";
import type { SessionOptions } from "./options.js";
import { RunServers } from "./servers.js";

/** The live parts of one run or chat in this process: its journal, models, servers and cancellation. */
export class Session {
  readonly effects: RunEffects;
  readonly servers: RunServers;
  /** Why it stopped early. */
  error: ErrorRecord | undefined;
  readonly #controller: ReturnType<typeof childController>;
  readonly #exporter: ReturnType<typeof createOtlpExporter>;
  readonly #temporaryFolder = realpathSync(tmpdir());
  #unclaim: (() => Promise<void>) | undefined;
  /** Nothing may precede `run.start` in the journal, so these wait for it. */
  #early: RunEventBody[] | undefined = [];

  constructor(
    readonly services: Services,
    private readonly options: SessionOptions & { isStored: boolean; isTracedElsewhere?: boolean },
    readonly runId = randomBytes(6).toString("hex"),
  ) {
    const { network, coordination, environment, clock, modelLayers, store } = services;
    const redactor = new Redactor([], options.keepRedacted);
    const { signal } = (this.#controller = childController(options.signal));
    this.#exporter = options.isTracedElsewhere ? undefined : createOtlpExporter(environment.variables, network.fetch);
    const journal = new Journal({
      runId,
      redactor,
      store: options.isStored ? { append: async (id, events) => (await store.open()).append(id, events) } : undefined,
      listeners: [options.onEvent, this.#exporter?.onEvent].filter((listener) => listener !== undefined),
      onFailure: this.stop,
    });
    this.effects = {
      signal,
      stop: this.stop,
      journal,
      redactor,
      keyRedactor: redactor,
      toolsets: new Toolsets((hash, tools) => this.write({ type: "toolset", hash, tools })),
      models: new Models(runId, { coordination, fetch: network.fetch }),
      modelLayers,
      budget: undefined,
      clock,
      fetch: network.fetch,
      stream: options.stream ?? false,
      review: options.review && oneAtATime(options.review),
    };
    this.servers = new RunServers(services.serverPool(redactor), coordination, { signal, notice: this.notice });
  }

  get status(): Exclude<RunStatus, "running"> {
    return this.error ? "stopped" : this.options.signal?.aborted ? "interrupted" : "finished";
  }

  /** The same after a crash, so that a resumed cleanup finds what the trial left. */
  directoryOf(trialId: string, runId = this.runId): string {
    return join(this.#temporaryFolder, `alidade-${runId}-${trialId}`);
  }

  /** Keeps any other process from resuming the run until this session closes. */
  async claim(): Promise<void> {
    if (this.options.isStored) this.#unclaim ??= await (await this.services.store.open()).claim(this.runId);
  }

  /** Lets events into the journal, after `first` if there is one. */
  async open(first?: RunEventBody): Promise<void> {
    if (first) {
      await this.claim();
      await this.commit(first);
    }
    const early = this.#early ?? [];
    this.#early = undefined;
    early.forEach((event) => this.write(event));
  }

  write(event: RunEventBody): void {
    if (this.#early) this.#early.push(event);
    else this.effects.journal.write({ ...event, at: this.services.clock.now() });
  }

  async commit(event: RunEventBody): Promise<void> {
    await this.effects.journal.commit({ ...event, at: this.services.clock.now() });
  }

  readonly notice = (code: string, message: string): void => this.write({ type: "notice", code, message });

  readonly stop = (error: unknown): void => {
    this.error ??= this.effects.redactor.record(toErrorRecord(error, "internal-error"));
    // A reason of its own, so that only the trials that met the error report it.
    this.#controller.abort();
  };

  async close(): Promise<void> {
    await this.servers.close();
    this.#controller.release();
    await this.effects.journal.flush().catch(this.stop);
    await this.#unclaim?.();
    for (const message of (await this.#exporter?.close()) ?? []) {
      const notice = { type: "notice", code: "tracing", message, at: this.services.clock.now() } as const;
      this.effects.journal.show(this.effects.redactor.record(notice));
    }
  }
}

function oneAtATime<Request>(ask: (request: Request) => Promise<boolean>): (request: Request) => Promise<boolean> {
  let previous: Promise<unknown> = Promise.resolve();
  return (request) => {
    const answer = previous.then(() => ask(request));
    previous = answer.catch(() => undefined);
    return answer;
  };
}
