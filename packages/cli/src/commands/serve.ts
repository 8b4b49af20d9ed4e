import type { Command } from "commander";

import { port, repeated, type ServersFlag, serversOption, type StoreFlag, storeOption, text } from "../options.js";

export interface ServeFlags extends StoreFlag, ServersFlag {
  port?: number;
  host?: string;
  allowHost?: string[];
  policy?: string;
  link: boolean;
}

export function declareServe(program: Command): void {
  program
    .command("serve")
    .description("serve the dashboard and the HTTP API")
    .option("--port <n>", "the port, or 0 for any free one (default: 4180)", port)
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)", text)
    .option("--allow-host <name>", "a further name to answer to, such as a proxy's; repeatable", repeated)
    .option("--policy <file>", "what the specs of non-admins may use (default: scripted models alone)", text)
    .option("--no-link", "print no sign-in link, so that only stored tokens get in")
    .addOption(serversOption())
    .addOption(storeOption())
    .action(async (flags: ServeFlags) => (await import("../actions/serve.js")).serve(flags));
}
