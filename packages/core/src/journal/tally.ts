import type { ErrorRecord } from "../errors.js";
import { addUsage, noUsage } from "../model/messages.js";
import type { EventOf, JournalEvent } from "./events.js";
import type { ToolTally, TrialResult } from "./results.js";

/** Root spans of the runner's own. Everything else in a trial is the agent's. */
export const PHASES = ["prepare", "checks", "cleanup"] as const;

export function phaseOf(path: string): (typeof PHASES)[number] | "agent" {
  return PHASES.find((phase) => path === phase || path.startsWith(`${phase}/`)) ?? "agent";
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

const CHARACTERS_PER_TOKEN = 4;

/** Folds the events of one try into its figures. */
export class Tally {
  readonly usage = noUsage();
  #cost: number | null = 0;
  readonly #tools = new Map<string, ToolTally>();
  readonly #turns: { calls: number }[] = [];
  readonly #latestTurn = new Map<string, { calls: number }>();
  readonly #asides = new Set<string>();
  /** The latest notice of each code. One whose code is a `stop` says why. */
  readonly notices = new Map<string, string>();
  readonly #faults = new Map<string, ErrorRecord>();

  add(event: JournalEvent): void {
    if (event.type === "span.start") {
      if (event.kind === "aside" || this.#asides.has(parentOf(event.path))) this.#asides.add(event.path);
    } else if (event.type === "notice") {
      this.notices.set(event.code, event.message);
    } else if (event.type === "model") {
      this.#addModelCall(event);
    } else if (event.type === "tool" && phaseOf(event.path) === "agent") {
      this.#addToolCall(event);
    }
  }

  /** A fault that the agent met, where the same call did not work later. */
  get fault(): ErrorRecord | undefined {
    return this.#faults.values().next().value;
  }

  figures(): Pick<TrialResult, "usage" | "cost" | "turns" | "callsPerTurn" | "tools"> {
    return {
      usage: { ...this.usage },
      cost: this.#cost,
      turns: this.#turns.length,
      callsPerTurn: this.#turns.map(({ calls }) => calls).filter((calls) => calls > 0),
      tools: Object.fromEntries(this.#tools),
    };
  }

  #addModelCall({ path, key, reply, cost, error }: EventOf<"model">): void {
    const isAgents = phaseOf(path) === "agent";
    if (isAgents) this.#track(key, error?.stop ? undefined : error);
    if (!reply) return;
    addUsage(this.usage, reply.usage);
    this.#cost = this.#cost === null || cost === null ? null : this.#cost + cost;
    if (!isAgents || this.#asides.has(path)) return;
    const turn = { calls: 0 };
    this.#turns.push(turn);
    this.#latestTurn.set(path, turn);
  }

  #addToolCall({ path, key, server, tool, result, error, ms }: EventOf<"tool">): void {
    this.#track(key, error);
    const name = server ? `${server}.${tool}` : tool;
    const tally = this.#tools.get(name) ?? { calls: 0, errors: 0, badArguments: 0, ms: 0, tokens: 0 };
    this.#tools.set(name, tally);
    tally.calls++;
    tally.ms += ms;
    if (result?.refused === "invalid-arguments") tally.badArguments++;
    if (error || result?.isError) tally.errors++;
    for (const part of result?.content ?? []) {
      if (part.type === "text") tally.tokens += Math.ceil(part.text.length / CHARACTERS_PER_TOKEN);
    }
    const turn = this.#latestTurn.get(path) ?? this.#latestTurn.get(parentOf(path));
    if (turn) turn.calls++;
  }

  #track(key: string, error: ErrorRecord | undefined): void {
    if (!error) this.#faults.delete(key);
    else if (error.code !== "cancelled") this.#faults.set(key, { code: error.code, message: error.message });
  }
}
