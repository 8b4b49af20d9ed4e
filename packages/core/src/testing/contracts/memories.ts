import { randomUUID } from "node:crypto";

import type { MemoryDefinition, MemoryStore } from "../../agent/agent-definition.js";
import type { Message } from "../../model/messages.js";
import { configOf, demandEqual, frozen, type Rules } from "./contract.js";

export interface MemorySample {
  config?: Record<string, unknown>;
}

const exchange = (text: string): Message[] =>
  frozen([
    { role: "user", text },
    { role: "assistant", text: `"${text}"\n✓`, toolCalls: [] },
  ]);

export function memoryRules(memory: MemoryDefinition, { config }: MemorySample): Rules {
  const withStore = (body: (store: MemoryStore, key: string) => Promise<void>) => async (): Promise<void> => {
    const store = await memory.create(configOf(memory, config));
    await body(store, `${randomUUID()}/agent`).finally(() => store.close());
  };
  return {
    "recalls nothing for a new key": withStore(async (store, key) => {
      demandEqual(await store.recall(key), [], "The messages");
    }),
    "appends, and recalls the oldest first": withStore(async (store, key) => {
      await store.remember(key, exchange("one"));
      await store.remember(key, exchange("two"));
      demandEqual(await store.recall(key), [...exchange("one"), ...exchange("two")], "The messages");
    }),
    "keeps keys apart": withStore(async (store, key) => {
      await Promise.all([store.remember(key, exchange("one")), store.remember(`${key}-2`, exchange("two"))]);
      demandEqual(await store.recall(key), exchange("one"), "The first key's messages");
      demandEqual(await store.recall(`${key}-2`), exchange("two"), "The second key's messages");
    }),
  };
}
