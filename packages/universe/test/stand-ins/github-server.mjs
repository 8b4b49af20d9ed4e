// The two tools of GitHub's MCP server that cleanups follow, with the replies of its release 0.5.0.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

const [url, token] = process.argv.slice(2);

async function post(path, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
  const text = response.status === 202 ? "Fork is in progress" : await response.text();
  return { content: [{ type: "text", text }], isError: !response.ok };
}

const server = new McpServer({ name: "github-mcp-server", version: "0.5.0" });
server.registerTool("create_repository", { inputSchema: { name: z.string() } }, (args) => post("/user/repos", args));
server.registerTool(
  "fork_repository",
  { inputSchema: { owner: z.string(), repo: z.string(), organization: z.string().optional() } },
  ({ owner, repo, organization }) => post(`/repos/${owner}/${repo}/forks`, { organization }),
);
await server.connect(new StdioServerTransport());
