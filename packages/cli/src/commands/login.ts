import type { Command } from "commander";

import { type ServersFlag, serversOption } from "../options.js";

export function declareLogin(program: Command): void {
  program
    .command("login")
    .description("sign in to a remote MCP server in a browser")
    .argument("<spec>", "a spec file")
    .argument("[server]", "the server's name (default: the spec's only remote server)")
    .addOption(serversOption())
    .action(async (spec: string, server: string | undefined, flags: ServersFlag) =>
      (await import("../actions/login.js")).login(spec, server, flags),
    );
}
