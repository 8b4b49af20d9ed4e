import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

import { type Move, wireFor } from "./wire.js";

export interface ModelServer {
  url: string;
  /** Seconds that each reply takes. */
  latency: number;
  close(): void;
}

/** Reads the request as text, so that it follows any framework's prompt: the newest key is the one to look up. */
function moveFor(body: string): Move {
  const keys = [...new Set(body.match(/key-[0-9a-f]{12}/g))];
  const turns = Number(/(\d+) times in all/.exec(body)?.[1]);
  const key = keys.at(-1) ?? "";
  if (keys.length <= turns)
    return { tool: /"name": ?"([\w-]*lookup)"/.exec(body)?.[1] ?? "", key, id: `call_${keys.length}` };
  const words = Number(/in (\d+) words/.exec(body)?.[1] ?? 0);
  return { text: JSON.stringify({ thought: `${"Well ".repeat(words)}Done.`, answer: key }) };
}

/** A loopback model for Chat Completions, Responses, Anthropic's Messages and Gemini. */
export async function startModelServer(): Promise<ModelServer> {
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    void text(request).then(async (body) => {
      const url = request.url ?? "";
      const reply = wireFor(url)(moveFor(body), /"stream": ?true/.test(body) || url.includes("stream"));
      if (model.latency > 0) await delay(model.latency * 1000);
      if (!Array.isArray(reply))
        return response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
      const events = reply.map(
        (event: object) =>
          `${"type" in event ? `event: ${String(event.type)}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
      if (url.includes("/chat/")) events.push("data: [DONE]\n\n");
      return response.setHeader("content-type", "text/event-stream").end(events.join(""));
    });
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }), "listening");
  const model: ModelServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    latency: 0,
    close: () => server.close().closeAllConnections(),
  };
  return model;
}
