import { type Command, InvalidArgumentError } from "commander";

import { repeated, type ServersFlag, serversOption, type StoreFlag, storeOption, text } from "../options.js";

export interface ServeFlags extends StoreFlag, ServersFlag {
  port?: number;
  host?: string;
  allowHost?: string[];
  policy?: string;
  link: boolean;
}

function port(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError("Expected a port from 1 to 65535, or 0 for any free one.");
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
