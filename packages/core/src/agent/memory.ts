import type { AgentDeclaration } from "@alidade/dsl/spec";

import type { Scope } from "../effects/scope.js";
import type { Message } from "../model/messages.js";
import type { MemoryStore } from "./agent-definition.js";

export interface AgentMemory {
  recall(): Promise<Message[]>;
  remember(question: string, answer: string): Promise<void>;
}

/** An agent's memory of this trial or chat. The store is reached only in look-ups, so a replay needs none. */
export function openMemory({ name, settings }: AgentDeclaration, scope: Scope): AgentMemory | undefined {
  if (!settings.memory) return undefined;
  const { type, ...config } = settings.memory;
  const definition = scope.registry.get("memories", type);
  const store = (): Promise<MemoryStore> =>
    scope.shared(`memory store ${name}`, async () => {
      const created = await definition.create(definition.config ? definition.config.parse(config) : config);
      scope.onEnd(() => created.close());
      return created;
    });
  const key = `${scope.conversationId}/${name}`;
  // The key differs on replay, so the look-ups are known by their place. A chat comes back to one place many times.
  const visits = scope.shared(`memory visits ${name} ${scope.path}`, () => ({ count: 0 }));
  const request = { agent: name, path: scope.path, visit: ++visits.count };

  return {
    async recall() {
      const messages = await scope.lookUp("memory.recall", request, async () => (await store()).recall(key));
      // A full store drops its oldest message, which may leave an answer without its question.
      return messages[0]?.role === "assistant" ? messages.slice(1) : messages;
    },
    async remember(question, answer) {
      await scope.lookUp("memory.remember", request, async () => {
        await (
          await store()
        ).remember(key, [
          { role: "user", text: question },
          { role: "assistant", text: answer, toolCalls: [] },
        ]);
        return null;
      });
    },
  };
}
