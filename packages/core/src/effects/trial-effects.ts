import { mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";

import type { ServerUse } from "@alidade/dsl/spec";

import type { Variables } from "../environment.js";
import { AlidadeError, isAlidadeError, toErrorRecord } from "../errors.js";
import type { EffectError, EventOf, JournalEvent, TrialEventBody } from "../journal/events.js";
import { Tally } from "../journal/tally.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { ServerHandle, ServerSession, TrialPlace } from "../mcp/pool-contract.js";
import { Stopwatch } from "./clock.js";
import { Conversations } from "./conversations.js";
import { Keys } from "./keys.js";
import { type Asked, missError } from "./misses.js";
import type { EffectEvent, Playback } from "./playback.js";
import type { RetryPolicy } from "./retry.js";
import type { RunEffects } from "./run-effects.js";

export interface TrialSetting {
  id: string;
  rank: number;
  program: LoadedProgram;
  /** Where its folder is made, if it needs one. */
  directory: string;
  taskServers?: readonly ServerUse[] | undefined;
  tokenLimit?: number | undefined;
  playback?: Playback | undefined;
  /** Undefined for an optional server that did not start. */
  server(use: ServerUse): Promise<ServerHandle | undefined>;
}

/** Where in a trial an effect happens. */
export interface Site {
  trial: TrialEffects;
  path: string;
  signal: AbortSignal;
}

/** How an effect ended, live or replayed. `thrown` is what its caller must see. */
export type Outcome<T> = { ms: number; replayed?: true } & (
  { value: T; error?: undefined } | { value?: undefined; error: EffectError; thrown: unknown }
);

/** The state of one try of one trial, or of one chat, at the effect boundary. */
export class TrialEffects implements TrialPlace {
  tally = new Tally();
  readonly stopwatch = new Stopwatch();
  readonly keys: Keys;
  readonly conversations: Conversations;
  /** Unredacted, for the `calls` source and for cleanups. */
  readonly calls: EventOf<"tool" | "tool.intent">[] = [];
  /** Calls that may write and have not come back. Cleanups wait for them. */
  readonly writes = new Set<Promise<unknown>>();
  env: Variables;
  /** The part of `env` that prepare actions handed back. */
  prepared: Record<string, string> = {};
  nextCall = 0;
  readonly #shared = new Map<string, unknown>();
  readonly #releases: (() => void | Promise<void>)[] = [];
  #hasDirectory = false;

  constructor(
    readonly run: RunEffects,
    readonly setting: TrialSetting,
  ) {
    this.env = setting.program.env;
    this.keys = new Keys(run.keyRedactor, { project: setting.program.directory, trial: setting.directory });
    this.conversations = new Conversations(this.keys);
  }

  /** In a chat, each question has its own figures and looks at the world afresh. */
  beginQuestion(): void {
    this.tally = new Tally();
    this.calls.length = 0;
    for (const key of this.#shared.keys()) if (key.startsWith("lookup ")) this.#shared.delete(key);
  }

  adopt(variables: Record<string, string>): void {
    this.prepared = { ...this.prepared, ...variables };
    this.env = { ...this.env, ...variables };
  }

  write(path: string, body: TrialEventBody): void {
    this.run.journal.write(this.#observe(path, body));
  }

  commit<Body extends TrialEventBody>(path: string, body: Body): Promise<Body> {
    return this.run.journal.commit(this.#observe(path, body) as JournalEvent & Body);
  }

  /** The journal-and-replay layer: answers from what was recorded where the rules say so, and otherwise goes live. */
  async perform<T>(
    { path, signal }: Site,
    effect: { key: string; asked: Asked; recall: (event: never) => T | Promise<T>; live: () => Promise<T> },
  ): Promise<Outcome<T>> {
    signal.throwIfAborted();
    const { playback } = this.setting;
    const rule = playback?.ruleFor(effect.asked, path) ?? "live";
    if (playback && rule !== "live") {
      const event = playback.take(path, effect.key);
      if (event) return replay(event, effect.recall);
      if (rule === "strict") throw await missError(playback, path, effect.asked);
    }
    const startedAt = this.stopwatch.ms;
    const elapsed = (): number => Math.round(this.stopwatch.ms - startedAt);
    try {
      return { value: await effect.live(), ms: elapsed() };
    } catch (thrown) {
      if (signal.aborted) {
        return { ms: elapsed(), thrown: signal.reason, error: { code: "cancelled", message: "It was cancelled." } };
      }
      const stop = isAlidadeError(thrown) ? thrown.stop : undefined;
      if (isAlidadeError(thrown) && thrown.fatal) this.run.stop(thrown);
      return { ms: elapsed(), thrown, error: { ...toErrorRecord(thrown), ...(stop && { stop }) } };
    }
  }

  pauseAt({ path, signal }: Site): RetryPolicy["pause"] {
    return ({ attempt, waitMs, error }) => {
      this.write(path, { type: "retry", attempt, waitMs, error: toErrorRecord(error) });
      return this.waiting(this.run.clock.sleep(waitMs, signal));
    };
  }

  session(use: ServerUse): Promise<ServerSession | undefined> {
    return this.shared(`session ${use.name}`, async () => {
      const session = (await this.setting.server(use))?.open(this);
      if (session) this.onEnd(() => session.close());
      return session;
    });
  }

  shared<T>(key: string, create: () => T): T {
    if (!this.#shared.has(key)) this.#shared.set(key, create());
    return this.#shared.get(key) as T;
  }

  onEnd(release: () => void | Promise<void>): void {
    this.#releases.push(release);
  }

  async close(): Promise<void> {
    for (const outcome of await Promise.allSettled(this.#releases.splice(0).map(async (release) => release()))) {
      if (outcome.status === "rejected") this.notice("release-failed", toErrorRecord(outcome.reason).message);
    }
    if (this.#hasDirectory) await rm(this.setting.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  readonly directory = (): string => {
    if (!this.#hasDirectory) mkdirSync(this.setting.directory, { recursive: true, mode: 0o700 });
    this.#hasDirectory = true;
    return this.setting.directory;
  };

  readonly variables = (): Variables => this.env;
  readonly notice = (code: string, message: string): void => this.write("", { type: "notice", code, message });
  readonly waiting = <T>(wait: Promise<T>): Promise<T> => this.stopwatch.waiting(wait);

  #observe(path: string, body: TrialEventBody): JournalEvent {
    const event = { at: this.run.clock.now(), ...body, trial: this.setting.id, path };
    this.tally.add(event);
    if (event.type === "tool" || event.type === "tool.intent") this.calls.push(event);
    return event;
  }
}

async function replay<T>(event: EffectEvent, recall: (event: never) => T | Promise<T>): Promise<Outcome<T>> {
  const { error, ms } = event;
  if (!error) return { value: await recall(event as never), ms, replayed: true };
  const thrown = new AlidadeError(error.code, error.message, error.stop ? { stop: error.stop } : {});
  return { error, thrown, ms, replayed: true };
}
