import { createConnection } from "vscode-languageserver/node";

import type { LspFlags } from "../commands/lsp.js";
import { serveLanguage } from "../lsp/server.js";
import { keepConsoleOffStdout } from "../terminal/protocol-stdout.js";

export function lsp(flags: LspFlags): Promise<never> {
  keepConsoleOffStdout();
  serveLanguage(createConnection(process.stdin, process.stdout), flags);
  // The connection ends the process, with the status that the protocol asks for.
  return new Promise(() => undefined);
}
