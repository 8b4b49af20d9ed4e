import { AlidadeError, defineMemory, messageOf, secret, z, type Message } from "@alidade/core";

import { maxRecords } from "./ram.js";

const PREFIX = "alidade:memory:";
const TIMEOUT_MS = 10_000;

export const redis = defineMemory({
  type: "redis",
  description: "Keeps an agent's exchanges in Redis, where they expire.",
  config: z.object({
    host: z.string().default("localhost").describe("The server's host."),
    port: z.coerce.number().int().min(1).max(65_535).default(6379).describe("The server's port."),
    url: secret().optional().describe("A `redis://` or `rediss://` URL, in place of `host` and `port`."),
    expiration_time: z
      .number()
      .int()
      .positive()
      .default(600)
      .describe("Seconds for which a conversation outlives its last exchange."),
    max_num_records: maxRecords,
  }),
  async create({ host, port, url, expiration_time, max_num_records }) {
    const { Redis } = await import("ioredis");
    const options = { lazyConnect: true, retryStrategy: null, connectTimeout: TIMEOUT_MS, commandTimeout: TIMEOUT_MS };
    const client = url ? new Redis(url, options) : new Redis(port, host, options);
    // A command only learns that the connection closed; the reason comes as an event.
    let connectionError: unknown;
    client.on("error", (error) => (connectionError = error));

    async function send<T>(commands: () => Promise<T>): Promise<T> {
      try {
        if (client.status === "end") await client.connect();
        return await commands();
      } catch (cause) {
        const place = `${client.options.host}:${client.options.port}`;
        const reason = messageOf(connectionError ?? cause) || messageOf(cause);
        throw new AlidadeError("memory-failed", `The Redis memory at ${place} failed: ${reason}`, { cause });
      }
    }

    return {
      async recall(key) {
        const records = await send(() => client.lrange(PREFIX + key, 0, -1));
        return records.map((record) => JSON.parse(record) as Message);
      },
      remember: (key, messages) =>
        send(async () => {
          const list = PREFIX + key;
          const records = messages.map((message) => JSON.stringify(message));
          const replies = await client
            .multi()
            .rpush(list, ...records)
            .ltrim(list, -max_num_records, -1)
            .expire(list, expiration_time)
            .exec();
          const failure = replies?.find(([error]) => error)?.[0];
          if (failure) throw failure;
        }),
      close: () => Promise.resolve(client.disconnect()),
    };
  },
});
