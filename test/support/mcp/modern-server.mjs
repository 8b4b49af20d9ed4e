// A server on the v2 SDK that speaks only the stateless 2026-07-28 revision.
import { appendFileSync } from "node:fs";

import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });

export function createModernServer() {
  const server = new McpServer({ name: "modern", version: "2.0.0" });
  const inputSchema = z.object({ a: z.number().int().meta({ "x-mcp-header": "A" }), b: z.number() });
  server.registerTool("add", { inputSchema }, ({ a, b }) => text(a + b));
  server.registerTool("grow", {}, () => {
    server.registerTool("grown", {}, () => text("new"));
    return text("grew");
  });
  return server;
}

if (process.argv[1] === import.meta.filename) {
  if (process.argv[2]) appendFileSync(process.argv[2], `${JSON.stringify({ method: "start" })}\n`);
  serveStdio(createModernServer, { legacy: "reject" });
}
