import type { CallToolResult, Server, Tool } from "@modelcontextprotocol/server";

import manifest from "../../package.json" with { type: "json" };
import type { Variables } from "../environment.js";
import { messageOf } from "../errors.js";
import { describeTool, LocalConnection } from "./local-connection.js";
import type { ToolDefinition } from "./server-definition.js";
import { textResult, type ToolResult } from "./tools.js";

/** An SDK server that offers `tools`, with one session's state. Connect it, or return it from `serveStdio`'s factory. */
export async function createMcpServer(
  { name, version = manifest.version, tools }: { name: string; version?: string; tools: readonly ToolDefinition[] },
  { env = {}, fetch = globalThis.fetch }: { env?: Variables; fetch?: typeof globalThis.fetch } = {},
): Promise<Server> {
  const sdk = await import("@modelcontextprotocol/server");
  const described = tools.map(describeTool);
  const connection = new LocalConnection(tools, fetch, described);
  const server = new sdk.Server({ name, version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({
    tools: described.map(({ readOnly, ...tool }) => ({ ...tool, annotations: { readOnlyHint: readOnly } }) as Tool),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const result = await connection
      .callTool(params.name, params.arguments ?? {}, { signal: mcpReq.signal, extend() {} }, () => env)
      .catch((error: unknown) => textResult(messageOf(error), true));
    if (result.refused === "unknown-tool") {
      throw new sdk.ProtocolError(sdk.INVALID_PARAMS, `Unknown tool: ${params.name}`);
    }
    return toWire(result);
  });
  server.onclose = () => void connection.close();
  return server;
}

function toWire({ content, structured, isError }: ToolResult): CallToolResult {
  return {
    content: content.map((part) =>
      part.type === "text" ? part : { type: "image", data: part.data, mimeType: part.mediaType },
    ),
    ...(structured !== undefined && { structuredContent: structured }),
    isError,
  };
}
