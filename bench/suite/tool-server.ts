// A read-only stdio MCP server. It speaks the protocol by hand, so that its own cost hides none of the clients'.
import { createInterface } from "node:readline";

import { nextKey } from "./chain.js";

const [padding = 0, extraTools = 0] = process.argv.slice(2).map(Number);

const tools = Array.from({ length: 1 + extraTools }, (_, index) => ({
  name: index === 0 ? "lookup" : `unused_${index}`,
  description: "Gives the key that follows a key.",
  inputSchema: { type: "object", properties: { key: { type: "string", description: "A key." } }, required: ["key"] },
  annotations: { readOnlyHint: true },
}));

interface Request {
  id?: number | string;
  method: string;
  params?: { protocolVersion?: string; arguments?: { key?: string } };
}

function resultOf({ method, params }: Request): object | undefined {
  switch (method) {
    case "initialize":
      return {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "chain", version: "1" },
      };
    case "tools/list":
      return { tools };
    case "tools/call":
      return {
        content: [{ type: "text", text: nextKey(params?.arguments?.key ?? "") + " filler".repeat(padding / 7) }],
      };
    default:
      return method === "ping" ? {} : undefined;
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line) as Request;
  if (request.id === undefined) continue;
  const result = resultOf(request);
  const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id: request.id, ...outcome })}\n`);
}
