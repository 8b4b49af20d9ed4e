import { defineMemory, z, type Message } from "@alidade/core";

export const maxRecords = z
  .number()
  .int()
  .positive()
  .default(100)
  .describe("The most messages kept for one agent; the oldest go first.");

export const ram = defineMemory({
  type: "ram",
  aliases: ["in-memory"],
  description: "Keeps an agent's exchanges in this process.",
  config: z.object({ max_num_records: maxRecords }),
  create({ max_num_records }) {
    const kept = new Map<string, Message[]>();
    return {
      recall: (key) => Promise.resolve(kept.get(key) ?? []),
      remember(key, messages) {
        kept.set(key, [...(kept.get(key) ?? []), ...messages].slice(-max_num_records));
        return Promise.resolve();
      },
      close: () => Promise.resolve(kept.clear()),
    };
  },
});
