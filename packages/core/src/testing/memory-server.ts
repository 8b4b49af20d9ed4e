import type { Transport } from "@modelcontextprotocol/server";

import { createMcpServer } from "../mcp/mcp-server.js";
import type { ToolDefinition } from "../mcp/server-definition.js";

export interface MemoryServer {
  name: string;
  tools: readonly ToolDefinition[];
  /** Every call whose arguments were valid, oldest first. */
  calls: { tool: string; arguments: unknown }[];
  /** Opens a session, and gives the transport to which an MCP SDK client connects. */
  connect(): Promise<Transport>;
}

/** An MCP server with no process or socket, which remembers its calls. It fits wherever a `ServerDefinition` does. */
export function memoryServer(name: string, tools: readonly ToolDefinition[]): MemoryServer {
  const calls: MemoryServer["calls"] = [];
  const watched = tools.map((tool): ToolDefinition => ({
    ...tool,
    run(input, context) {
      calls.push({ tool: tool.name, arguments: input });
      return tool.run(input, context);
    },
  }));
  return {
    name,
    tools: watched,
    calls,
    async connect() {
      const { InMemoryTransport } = await import("@modelcontextprotocol/server");
      const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
      await (await createMcpServer({ name, tools: watched })).connect(serverEnd);
      return clientEnd;
    },
  };
}
