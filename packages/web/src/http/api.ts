import { Readable } from "node:stream";

import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";

import type { Backend } from "../backend.js";
import { type Route, type RouteName, routes } from "../contract/index.js";
import type { Caller } from "../data/accounts.js";
import type { Download } from "../handlers/handler.js";
import { handlers } from "../handlers/index.js";
import { notFound, Refusal } from "../refusals.js";
import { readJson } from "./body.js";
import { EventStreams } from "./event-streams.js";
import { Gate } from "./gate.js";

type Node = { Bindings: HttpBindings };

function sendFile(context: Context, { name, mediaType, chunks }: Download): Response {
  const bytes = Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream;
  return context.body(bytes, 200, {
    "Content-Type": mediaType,
    "Content-Disposition": `attachment; filename="${name}"`,
  });
}

/** Mounts every route of the contract. The token is checked before a byte of the body is read. */
export function createApi(backend: Backend, linkToken: string | undefined): Hono<Node> {
  const api = new Hono<Node>();
  const gate = new Gate(backend, linkToken);
  const streams = new EventStreams(backend, gate);

  api.use(async (context, next) => {
    context.header("Cache-Control", "no-store");
    // Postgres refuses text that holds one.
    if (context.req.url.includes("%00"))
      throw new Refusal(400, "invalid-request", "A URL cannot hold a NUL character.");
    await next();
  });

  for (const [name, route] of Object.entries(routes) as [RouteName, Route][]) {
    const handler = handlers[name] as (call: object, backend: Backend) => Promise<unknown>;
    api.on(
      route.method,
      route.path.replace(/\{(\w+)\}/g, ":$1"),

      async (context) => {
        const call = {
          caller: (await gate.admit(context, route.role)) as Caller,
          parameters: context.req.param(),
          query: route.query?.parse(context.req.query()),
          body: route.body?.parse(await readJson(context.env.incoming, backend.limits.bodyBytes)),
          lastEventId: context.req.header("last-event-id"),
        };
        const handle = (signal: AbortSignal): Promise<unknown> => handler({ ...call, signal }, backend);
        if (route.events)
          return streams.respond(context, call.caller, (signal) => handle(signal) as Promise<AsyncIterable<object>>);
        const outcome = await handle(context.req.raw.signal);
        if (route.download) return sendFile(context, outcome as Download);
        return route.reply ? context.json(outcome as object, route.status ?? 200) : context.body(null, 204);
      },
    );
  }

  let description: Promise<object> | undefined;
  api.get("/openapi.json", async (context) => {
    await gate.admit(context, "anyone");
    return context.json(await (description ??= import("./openapi.js").then(({ describeApi }) => describeApi())));
  });
  api.all("*", async (context) => {
    await gate.admit(context, "viewer");
    return notFound(`route ${context.req.method} ${context.req.path}. /api/openapi.json lists them`);
  });
  return api;
}
