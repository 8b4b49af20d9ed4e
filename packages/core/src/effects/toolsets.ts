import type { EventOf } from "../journal/events.js";
import type { Keys } from "./keys.js";

type Tools = EventOf<"toolset">["tools"];

/** Tool lists are large and the same for most trials, so events name them by hash and each is journalled once. */
export class Toolsets {
  readonly #hashes = new WeakMap<Tools, string>();
  readonly #written = new Set<string>();

  constructor(private readonly write: (hash: string, tools: Tools) => void) {}

  hashOf(tools: Tools, keys: Keys): string {
    const hash = this.#hashes.get(tools) ?? keys.of(tools);
    this.#hashes.set(tools, hash);
    this.add(hash, tools);
    return hash;
  }

  add(hash: string, tools: Tools): void {
    if (this.#written.has(hash)) return;
    this.#written.add(hash);
    this.write(hash, tools);
  }
}
