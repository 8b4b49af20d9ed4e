import { groupBy } from "../collections.js";
import type { EventOf } from "../journal/events.js";
import { phaseOf } from "../journal/tally.js";

export type EffectEvent = EventOf<"model" | "tool" | "tools.list" | "lookup">;
export type EffectType = EffectEvent["type"];

export function isEffect(event: { type: string }): event is EffectEvent {
  return event.type === "model" || event.type === "tool" || event.type === "tools.list" || event.type === "lookup";
}

export interface PlaybackRules {
  /** `live` never looks. `strict` makes a miss an error. `prefer` goes live on a miss. */
  model: "live" | "strict" | "prefer";
  /** The same for tool calls and look-ups. */
  tools: "live" | "strict" | "prefer";
  /** Whether a call may be answered more often than it was made, as a live model needs. */
  reuse?: boolean;
  /** The limit that cut the recorded trial short. An effect past the end of its path ends the replay in the same way. */
  stop?: string | undefined;
  /** What to tell the user after a miss. */
  advice: string;
}

/** Effects that one trial has had before: in a recording, or in its own journal. */
export class Playback {
  readonly #byKey: Map<string, EffectEvent[]>;
  readonly #byKeyAndPath: Map<string, EffectEvent[]>;
  readonly #used = new Set<EffectEvent>();

  constructor(
    readonly events: readonly EffectEvent[],
    readonly rules: PlaybackRules,
    /** Fetches a recorded tool list. */
    readonly toolset: (hash: string) => Promise<EventOf<"toolset">["tools"] | undefined>,
  ) {
    this.#byKey = groupBy(events, ({ key }) => key);
    this.#byKeyAndPath = groupBy(events, ({ key, path }) => `${key} ${path}`);
  }

  ruleFor(effect: { type: EffectType; name?: string }, path: string): PlaybackRules["model"] {
    const { model, tools } = this.rules;
    if (effect.type === "model") return model;
    if (effect.type !== "lookup" || phaseOf(path) !== "agent") return tools;
    // The date is in the prompts that a recorded model expects.
    if (effect.name === "clock" && model === "strict" && tools === "live") return "prefer";
    // A memory holds the model's own words, so the real one is filled wherever the model may be live.
    if (effect.name?.startsWith("memory.") && model !== "strict") return "live";
    return tools;
  }

  /** The same path comes first, so that concurrent steps with equal requests each get their own reply. */
  take(path: string, key: string): EffectEvent | undefined {
    const recorded = this.#byKey.get(key) ?? [];
    const here = this.#byKeyAndPath.get(`${key} ${path}`) ?? [];
    // In a resume the paths are as they were, and another step's reply is still owed to that step.
    const isOwed = this.rules.model === "prefer" && phaseOf(path) === "agent" && recorded[0]?.type !== "lookup";
    const candidates = here.length > 0 || isOwed ? here : recorded;
    const event = candidates.find((event) => !this.#used.has(event));
    if (event) this.#used.add(event);
    return event ?? (this.rules.reuse ? candidates.at(-1) : undefined);
  }

  /** What was recorded next at this path: the request that a miss most likely differs from. */
  expected(type: EffectType, path: string): EffectEvent | undefined {
    return this.events.find((event) => event.type === type && event.path === path && !this.#used.has(event));
  }

  isSpentAt(path: string): boolean {
    return this.events.every(
      (event) => event.path !== path || this.#used.has(event) || this.ruleFor(event, path) === "live",
    );
  }
}
