import { randomUUID } from "node:crypto";

import type { ServerUse } from "@alidade/dsl/spec";

import type { Variables } from "../environment.js";
import { toErrorRecord } from "../errors.js";
import type { EventOf } from "../journal/events.js";
import { PHASES } from "../journal/tally.js";
import type { LoadedProgram } from "../loading/loaded-program.js";
import type { Registry } from "../plugin/registry.js";
import { generate } from "./model-effect.js";
import { withRetries } from "./retry.js";
import type { LookUpTools, Scope } from "./scope.js";
import { childController } from "../concurrency/signals.js";
import { callToolForAgent, listTools } from "./tool-effects.js";
import type { Site, TrialEffects } from "./trial-effects.js";

const LOOK_UP_RETRIES = 3;

/** Its functions are bound, so that plugins may destructure them. */
export class TrialScope implements Scope, Site {
  /** How many children have taken each name. */
  #names: Map<string, number> | undefined;

  constructor(
    readonly trial: TrialEffects,
    readonly path: string,
    readonly signal: AbortSignal,
  ) {
    if (path === "") this.#names = new Map(PHASES.map((phase) => [phase, 1]));
  }

  get program(): LoadedProgram {
    return this.trial.setting.program;
  }

  get registry(): Registry {
    return this.program.registry;
  }

  get env(): Variables {
    return this.trial.env;
  }

  get taskServers(): readonly ServerUse[] | undefined {
    return this.trial.setting.taskServers;
  }

  get conversationId(): string {
    return this.trial.shared("conversation", randomUUID);
  }

  readonly generate: Scope["generate"] = (llm, input) => generate(this, llm, input);
  readonly identify: Scope["identify"] = (llm) => this.trial.run.models.get(this.program, llm).identity;
  readonly listTools: Scope["listTools"] = (use) => listTools(this, use);
  readonly callTool: Scope["callTool"] = (use, tool, args) => callToolForAgent(this, use, { tool, args });
  readonly notice: Scope["notice"] = (code, message) => this.trial.write(this.path, { type: "notice", code, message });
  readonly onEnd: Scope["onEnd"] = (release) => this.trial.onEnd(release);
  readonly shared: Scope["shared"] = (key, create) => this.trial.shared(`plugin ${key}`, create);

  readonly recordLocalCall: Scope["recordLocalCall"] = (call, result) =>
    this.trial.write(this.path, { type: "tool", call: this.trial.nextCall++, ...call, result, local: true, key: "" });

  readonly now: Scope["now"] = async () =>
    new Date(await this.lookUp("clock", null, () => Promise.resolve(this.trial.run.clock.now())));

  readonly lookUp: Scope["lookUp"] = (name, request, perform) => {
    const key = this.trial.keys.of([name, request]);
    // A replayed value is not shared with a caller who must get a live one.
    const rule = this.trial.setting.playback?.ruleFor({ type: "lookup", name }, this.path);
    return this.trial.shared(`lookup ${key} ${rule}`, () => this.#lookUp({ name, request, key }, perform));
  };

  readonly span: Scope["span"] = async ({ kind, name, signal }, body) => {
    const segment = name.replaceAll("/", "∕");
    const count = ((this.#names ??= new Map<string, number>()).get(segment) ?? 0) + 1;
    this.#names.set(segment, count);
    const path = `${this.path && `${this.path}/`}${segment}${count > 1 ? `[${count}]` : ""}`;
    const own = signal && childController(this.signal, signal);
    try {
      return await new TrialScope(this.trial, path, own?.signal ?? this.signal).within({ kind, name }, body);
    } finally {
      own?.release();
    }
  };

  /** Journals this scope as a span around `body`. */
  async within<T>(span: { kind: string; name: string }, body: (scope: TrialScope) => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const elapsed = (): number => Math.round(performance.now() - startedAt);
    this.trial.write(this.path, { type: "span.start", ...span });
    try {
      const result = await body(this);
      this.trial.write(this.path, { type: "span.end", ms: elapsed() });
      return result;
    } catch (thrown) {
      const error = toErrorRecord(thrown, this.signal.aborted ? "cancelled" : undefined);
      this.trial.write(this.path, { type: "span.end", ms: elapsed(), error });
      throw thrown;
    }
  }

  async #lookUp<T>(
    { key, ...asked }: { name: string; request: unknown; key: string },
    perform: (tools: LookUpTools) => Promise<T>,
  ): Promise<T> {
    const { trial, signal } = this;
    const outcome = await trial.perform(this, {
      key,
      asked: { type: "lookup", ...asked },
      recall: ({ value }: EventOf<"lookup">) => value as T,
      live: async () => {
        const policy = { retries: LOOK_UP_RETRIES, pause: trial.pauseAt(this) };
        const value = await withRetries(policy, () => perform({ signal, fetch: trial.run.fetch }));
        // As JSON, so that the caller sees the same now as on replay.
        return (value === undefined ? value : JSON.parse(JSON.stringify(value))) as T;
      },
    });
    const { ms, replayed, error, value } = outcome;
    trial.write(this.path, { type: "lookup", ...asked, value, key, ms, replayed, error });
    if (outcome.error) throw outcome.thrown;
    return outcome.value;
  }
}
