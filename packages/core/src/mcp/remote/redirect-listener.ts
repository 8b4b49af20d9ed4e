import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface RedirectListener {
  url: string;
  /** Only a redirect that carries this value belongs to our sign-in. */
  state: string;
  /** The query with which the browser came back. */
  reply: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the browser to come back from a sign-in page. Port 0 is any free one. */
export async function listenForRedirect(port: number): Promise<RedirectListener> {
  const state = randomUUID();
  const server = createServer();
  const reply = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""));
      const isOurs = query.get("state") === state;
      response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
      if (isOurs) response.end("You can close this tab and return to Alidade.", () => resolve(query));
      else response.end("This is not the sign-in that Alidade is waiting for.");
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    state,
    reply,
    close: () => server.close().closeAllConnections(),
  };
}
