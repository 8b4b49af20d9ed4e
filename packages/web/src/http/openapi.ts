import { VERSION, z } from "@alidade/core";
import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";

import { failure } from "../contract/common.js";
import { type Route, routes } from "../contract/index.js";

type Responses = RouteConfig["responses"];

function successOf({ reply, events, download, status }: Route): Responses {
  if (reply) return { [status ?? 200]: { description: "Done", content: { "application/json": { schema: reply } } } };
  if (events)
    return {
      200: {
        description: "Server-sent events, each with this as its data",
        content: { "text/event-stream": { schema: events } },
      },
    };
  if (!download) return { 204: { description: "Done" } };
  return {
    200: {
      description: "The file",
      content: Object.fromEntries(download.map((type) => [type, { schema: z.string() }])),
    },
  };
}

function operationOf(operationId: string, route: Route): RouteConfig {
  const { method, path, summary, role, query, body } = route;
  const parameters = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name = ""]) => [name, z.string()] as const);
  const refusal = { content: { "application/json": { schema: failure } } };
  const isPublic = role === "anyone";
  return {
    operationId,
    method,
    path: `/api${path}`,
    summary,
    description: isPublic ? "Needs no token." : `Needs at least the role ${role}.`,
    security: isPublic ? [] : [{ token: [] }],
    request: {
      params: z.object(Object.fromEntries(parameters)),
      query,
      body: body && { content: { "application/json": { schema: body } } },
    },
    responses: {
      ...successOf(route),
      ...(!isPublic && { 401: { description: "No valid token", ...refusal } }),
      default: { description: "Refused or failed", ...refusal },
    },
  };
}

export function describeApi(): object {
  const app = new OpenAPIHono();
  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  for (const [name, route] of Object.entries(routes)) app.openAPIRegistry.registerPath(operationOf(name, route));
  return app.getOpenAPI31Document({ openapi: "3.1.0", info: { title: "Alidade", version: VERSION } });
}
