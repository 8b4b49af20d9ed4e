import { type Command, Option } from "commander";

import { count, port, repeated, type ServersFlag, serversOption, text } from "../options.js";

export interface McpFlags extends ServersFlag {
  agent?: string[];
  model?: string;
  concurrency: number;
  http?: true;
  port?: number;
  host?: string;
  allowHost?: string[];
  token: boolean;
}

export function declareMcp(program: Command): void {
  const forHttp = (flags: string, description: string): Option =>
    new Option(flags, description).implies({ http: true });
  program
    .command("mcp")
    .description("serve a spec's agents and workflows as MCP tools")
    .argument("<spec>", "a spec file")
    .option("--agent <name>", "serve only this agent or workflow; repeatable", repeated)
    .option("--model <provider/name>", "use this model instead of the spec's", text)
    .option("--concurrency <count>", "the most calls at once; the others wait", count, 16)
    .addOption(serversOption())
    .option("--http", "serve streamable HTTP in place of stdio")
    .addOption(forHttp("--port <number>", "the port; 0 takes a free one (default: 8765)").argParser(port))
    .addOption(forHttp("--host <address>", "the address to listen on (default: 127.0.0.1)").argParser(text))
    .addOption(forHttp("--allow-host <name>", "a further name for Host and Origin; repeatable").argParser(repeated))
    .addOption(forHttp("--no-token", "ask for no bearer token; only on a loopback address"))
    .action(async (spec: string, flags: McpFlags) => (await import("../actions/mcp.js")).mcp(spec, flags));
}
