import { hash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";

import { invalidInput, messageOf } from "@alidade/core";
import { getRequestListener } from "@hono/node-server";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  type McpServer,
  originValidationResponse,
} from "@modelcontextprotocol/server";

import { refusal, Sessions } from "./sessions.js";

export interface HttpOptions {
  host: string;
  port: number;
  /** Names that Host and Origin may carry, beside `host` and the loopback ones. */
  allowedHosts: readonly string[];
  token: string | undefined;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|127(\.\d{1,3}){3})$/.test(host);
}

/** Serves streamable HTTP at `/mcp`, in every revision. */
export async function listen(
  createServer: () => McpServer,
  { host, port, allowedHosts, token }: HttpOptions,
): Promise<{ url: string; close(): Promise<void> }> {
  const inUrl = (name: string): string => (isIPv6(name) ? `[${name}]` : name.toLowerCase());
  const names = [...localhostAllowedHostnames(), ...[host, ...allowedHosts].map(inUrl)];
  const sessions = new Sessions(createServer);
  const stateless = createMcpHandler(createServer, { legacy: "reject" });

  async function respond(request: Request): Promise<Response> {
    const refused =
      hostHeaderValidationResponse(request, names) ??
      originValidationResponse(request, names) ??
      checkToken(request, token);
    if (refused) return refused;
    if (new URL(request.url).pathname !== "/mcp") return refusal(404, "The endpoint is /mcp.");
    return ((await isLegacyRequest(request)) ? sessions : stateless).fetch(request);
  }

  // Agents make requests in this process too, and need Node's own Request and Response.
  const listener = getRequestListener(respond, { overrideGlobalObjects: false });
  const server = createHttpServer((request, response) => void listener(request, response));
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw invalidInput("cannot-listen", `Could not listen: ${messageOf(error)}. Choose another --port or --host.`);
  });
  return {
    url: `http://${inUrl(host)}:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      server.close();
      await Promise.all([sessions.close(), stateless.close()]);
      server.closeAllConnections();
    },
  };
}

function checkToken(request: Request, token: string | undefined): Response | undefined {
  if (token === undefined) return undefined;
  const given = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
  if (timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"))) return undefined;
  return refusal(401, "Send the server's token as `Authorization: Bearer …`.", { "www-authenticate": "Bearer" });
}
