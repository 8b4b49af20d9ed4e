import type { Message } from "../model/messages.js";
import type { Keys } from "./keys.js";

interface Exchange {
  call: number;
  /** What was sent, and then the reply. */
  messages: readonly Message[];
  /** Of what was sent. */
  hash: string;
}

/** Finds the earlier call that a request continues, so that each message is hashed and stored once. */
export class Conversations {
  readonly #byReply = new WeakMap<Message, Exchange>();

  constructor(private readonly keys: Keys) {}

  describe(messages: readonly Message[]): { hash: string; after: number | undefined; added: readonly Message[] } {
    const earlier = this.#continued(messages);
    const known = earlier?.messages.length ?? 0;
    const hash = messages
      .slice(Math.max(known - 1, 0))
      .reduce((before, message) => this.keys.chain(before, contentOf(message)), earlier?.hash ?? "");
    return { hash, after: earlier?.call, added: messages.slice(known) };
  }

  remember(call: number, sent: readonly Message[], hash: string, reply: Message): void {
    this.#byReply.set(reply, { call, messages: [...sent, reply], hash });
  }

  #continued(messages: readonly Message[]): Exchange | undefined {
    const reply = messages.findLast((message) => this.#byReply.has(message));
    const earlier = reply && this.#byReply.get(reply);
    return earlier?.messages.every((message, index) => message === messages[index]) ? earlier : undefined;
  }
}

/** What a message says, without generated ids and the provider's own copy. */
export function contentOf(message: Message): unknown {
  if (message.role === "tool") {
    return { role: "tool", name: message.name, content: message.content, isError: message.isError };
  }
  if (message.role !== "assistant") return { role: message.role, text: message.text };
  const calls = message.toolCalls.map((call) => ({ name: call.name, arguments: call.arguments }));
  return { role: "assistant", text: message.text, calls };
}
