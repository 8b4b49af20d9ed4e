import * as z from "zod";

import { ref } from "./markers.js";

export const permissionSchema = z.strictObject({
  tool: z.string().describe("A tool name, or a pattern when it holds `*`, `+` or `?`."),
  arguments: z.record(z.string(), z.string()).default({}).describe("Patterns that the arguments must all match."),
  action: z.enum(["allow", "reject", "human_review"]).default("allow").describe("What becomes of a call that matches."),
});

/** An entry of an agent's `servers` or a task's `mcp_servers`. */
export const serverUseSchema = z.strictObject({
  name: ref("server").describe("A declared or built-in server."),
  tools: z.array(z.string()).optional().describe("The only tools to offer."),
  permissions: z.array(permissionSchema).default([]).describe("Rules for which calls may go through."),
  optional: z.boolean().default(false).describe("Go on without this server's tools when it cannot start."),
  transport: z.enum(["stdio", "sse"]).default("stdio").describe("`sse` reaches the server through a gateway."),
  gateway_address: z.string().optional().describe("The gateway's URL; `MCP_GATEWAY_ADDRESS` by default."),
});

export type Permission = z.output<typeof permissionSchema>;
export type ServerUse = z.output<typeof serverUseSchema>;

/** A use of all of a server's tools. */
export function plainUse(name: string): ServerUse {
  return { name, permissions: [], optional: false, transport: "stdio" };
}
