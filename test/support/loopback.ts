import { once } from "node:events";
import { createServer } from "node:http";

import { onTestFinished } from "vitest";

/** A Node request listener on a free loopback port. */
export async function listen(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}`, close };
}

/** A started server, which closes when the test ends. */
export async function during(starting) {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
}

/** Serves `handle(request): Response` on loopback until the test ends, and resolves to its origin. */
export async function serveFetch(handle) {
  const { url: origin } = await during(
    listen(async (incoming, outgoing) => {
      const body = Buffer.concat(await incoming.toArray());
      const init = { method: incoming.method, headers: incoming.headers, body: body.length > 0 ? body : undefined };
      try {
        const response = await handle(new Request(origin + incoming.url, init));
        outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
        for await (const chunk of response.body ?? []) outgoing.write(chunk);
        outgoing.end();
      } catch {
        outgoing.destroy();
      }
    }),
  );
  return origin;
}
