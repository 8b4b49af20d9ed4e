import { randomBytes } from "node:crypto";
import { once } from "node:events";

import { invalidInput, type Variables } from "@alidade/core";
import type { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

import type { McpFlags } from "../commands/mcp.js";
import { interruptible } from "../interruption.js";
import { agentServers } from "../mcp/agent-server.js";
import { isLoopback, listen } from "../mcp/http.js";
import { withRuntime } from "../runtime.js";
import { describeDiagnostics } from "../terminal/diagnostics.js";
import { note, screenOf } from "../terminal/output.js";
import { keepConsoleOffStdout } from "../terminal/protocol-stdout.js";

const DEFAULT_PORT = 8765;

export async function mcp(spec: string, flags: McpFlags): Promise<void> {
  keepConsoleOffStdout();
  await withRuntime({}, async (runtime) => {
    const program = await runtime.load(spec, { servers: flags.servers, withoutTasks: true });
    const { warnings, sources, env } = program;
    if (warnings.length > 0) note(describeDiagnostics(warnings, sources, screenOf(process.stderr)));
    const createServer = agentServers(runtime, program, flags);
    await interruptible(async (signal) => {
      const interrupted = once(signal, "abort");
      await (flags.http ? overHttp(createServer, flags, env, interrupted) : overStdio(createServer, interrupted));
      await runtime.close();
    });
  });
}

async function overStdio(createServer: () => McpServer, interrupted: Promise<unknown>): Promise<void> {
  const served = serveStdio(createServer);
  await Promise.race([interrupted, once(process.stdin, "end")]);
  await served.close();
}

async function overHttp(
  createServer: () => McpServer,
  { host = "127.0.0.1", port = DEFAULT_PORT, allowHost = [], token: wantsToken }: McpFlags,
  env: Variables,
  interrupted: Promise<unknown>,
): Promise<void> {
  if (!wantsToken && !isLoopback(host)) {
    throw invalidInput(
      "usage",
      `--no-token would let anyone who reaches ${host} spend your keys. Use a loopback address.`,
    );
  }
  const chosen = env.ALIDADE_MCP_TOKEN?.trim();
  const token = wantsToken ? chosen || randomBytes(24).toString("base64url") : undefined;
  const served = await listen(createServer, { host, port, allowedHosts: allowHost, token });
  const header = token && `\nSend the header: Authorization: Bearer ${chosen ? "$ALIDADE_MCP_TOKEN" : token}`;
  note(`Serving MCP at ${served.url}${header ?? ""}`);
  await interrupted;
  await served.close();
}
