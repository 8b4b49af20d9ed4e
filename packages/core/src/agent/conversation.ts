import type { AgentSettings } from "@alidade/dsl/spec";

import type { Generation, Scope } from "../effects/scope.js";
import type { Message } from "../model/messages.js";
import { contextWindowOf, isOverflow } from "./aside.js";
import { compact, sizeOf, totalSize } from "./compaction.js";
import type { Strategy, Turn } from "./strategy.js";
import type { AgentToolbox } from "./tools/toolbox.js";

/** Shares of the room in the window. The gap is wide because each compaction breaks the provider's cached prefix. */
const COMPACT_ABOVE = 0.8;
const COMPACT_TO = 0.4;
/** Estimates are scaled up to what the provider counts, but a wilder figure is not about this conversation. */
const GREATEST_CORRECTION = 3;

export interface ConversationHost {
  scope: Scope;
  settings: AgentSettings;
  toolbox: AgentToolbox;
  generate: Scope["generate"];
}

/** One run's messages. They only grow, until they near the context window and are compacted. */
export class Conversation {
  readonly messages: Message[];
  readonly #strategy: Strategy;
  readonly #host: ConversationHost;
  readonly #pinned: ReadonlySet<Message>;
  readonly #pinnedSize: number;
  #window: number;
  #size: number;
  #correction = 1;
  #compactions = 0;

  constructor(strategy: Strategy, host: ConversationHost) {
    const { opening, llm } = strategy;
    this.messages = [...opening];
    this.#strategy = strategy;
    this.#host = host;
    this.#pinned = new Set(opening.filter((message) => message.role === "system" || message === opening.at(-1)));
    this.#window = host.settings.context_window ?? contextWindowOf(host.scope, llm);
    this.#pinnedSize = totalSize([...this.#pinned]);
    this.#size = totalSize(opening);
  }

  add(message: Message): void {
    this.messages.push(message);
    this.#size += sizeOf(message);
  }

  tell(text: string): void {
    if (text) this.add({ role: "user", text });
  }

  async makeRoom(): Promise<void> {
    const room = this.#window / this.#correction - this.#toolsSize - this.#pinnedSize;
    // With no room at all the window must be larger than we think, and the provider is left to judge.
    if (room > 0 && this.#size - this.#pinnedSize > room * COMPACT_ABOVE) await this.#compact(room);
  }

  /** After an overflow it asks again only with a shorter conversation. */
  async ask(turn: Turn): Promise<Generation> {
    for (;;) {
      const sent = this.#size + this.#toolsSize;
      try {
        const reply = await this.#send(turn);
        const counted = reply.usage.input + reply.usage.cachedInput;
        this.#correction = Math.min(Math.max(counted / Math.max(sent, 1), 1), GREATEST_CORRECTION);
        return reply;
      } catch (error) {
        if (!isOverflow(error)) throw error;
        this.#window = Math.min(this.#window, sent * this.#correction);
        if (!(await this.#compact(this.#size - this.#pinnedSize))) throw error;
      }
    }
  }

  get #isNative(): boolean {
    return (this.#strategy.tools ?? "native") === "native" && !this.#host.toolbox.isEmpty;
  }

  get #toolsSize(): number {
    return this.#isNative ? this.#host.toolbox.schemaTokens : 0;
  }

  async #send(turn: Turn): Promise<Generation> {
    const { llm, tools } = this.#strategy;
    const { generate, toolbox } = this.#host;
    const messages = (await this.#strategy.present?.(turn)) ?? [...this.messages];
    if (!this.#isNative) return generate(llm, { messages, stream: tools !== "prompted" });
    return generate(llm, {
      messages,
      tools: toolbox.schemas,
      stream: true,
      ...(turn.mustAnswer && { toolChoice: "none" }),
    });
  }

  /** `room` is for all but the pinned messages. Tells whether the conversation got shorter. */
  async #compact(room: number): Promise<boolean> {
    const { scope, settings, toolbox } = this.#host;
    if (!settings.compaction) return false;
    const summary = { name: `compaction-${++this.#compactions}`, llm: this.#strategy.llm, window: this.#window };
    const { results } = toolbox;
    const target = this.#pinnedSize + room * COMPACT_TO;
    const ceiling = this.#pinnedSize + room * COMPACT_ABOVE;
    const shorter = await compact(this.messages, { target, ceiling, pinned: this.#pinned, results, scope, summary });
    const size = totalSize(shorter);
    if (size >= this.#size) return false;
    scope.notice("history-compacted", `The conversation was compacted from about ${this.#size} tokens to ${size}.`);
    this.messages.splice(0, Infinity, ...shorter);
    this.#size = size;
    return true;
  }
}
