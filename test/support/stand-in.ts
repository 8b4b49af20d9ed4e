import { text } from "node:stream/consumers";

import { listen } from "./loopback.js";

/**
 * A server on a free loopback port. `handle({ method, path, query, headers, body })` returns a `Response`, any other
 * value to send as JSON, or nothing for 404. `body` is parsed when it is JSON. Set `outage` to a status to fail all.
 */
export async function serve(handle) {
  const { url, close } = await listen(async (incoming, outgoing) => {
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
  const standIn = { url, requests: [], outage: undefined, close };
  return standIn;
}
