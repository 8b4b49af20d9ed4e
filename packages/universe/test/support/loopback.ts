import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * A server on a free loopback port. `handle({ method, path, query, headers, body })` returns a `Response`, any other
 * value to send as JSON, or nothing for 404. `body` is parsed when it is JSON. Set `outage` to a status to fail all.
 */
export async function serve(handle) {
  const server = createServer(async (incoming, outgoing) => {
    const { pathname, searchParams } = new URL(incoming.url, standIn.url);
    const { method, headers } = incoming;
    const content = await text(incoming);
    const body = content && headers["content-type"]?.includes("json") ? JSON.parse(content) : content;
    const request = {
      method,
      path: decodeURIComponent(pathname),
      query: Object.fromEntries(searchParams),
      headers,
      body,
    };
    standIn.requests.push(request);
    const response = await respond(request).catch((error) => new Response(error.stack, { status: 500 }));
    outgoing.writeHead(response.status, [...response.headers].flat()).end(Buffer.from(await response.arrayBuffer()));
  });
  async function respond(request) {
    if (standIn.outage) return new Response("The stand-in is down.", { status: standIn.outage });
    const reply = await handle(request);
    if (reply === undefined) return Response.json({ message: "Not Found" }, { status: 404 });
    return reply instanceof Response ? reply : Response.json(reply);
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  const standIn = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    outage: undefined,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
  return standIn;
}
