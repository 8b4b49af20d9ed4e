import { once } from "node:events";

import { isAlidadeError, messageOf } from "@alidade/core";
import { startServer } from "@alidade/web";

import type { ServeFlags } from "../commands/serve.js";
import { printError } from "../failure.js";
import { interruptible } from "../interruption.js";
import { defaultPlugins } from "../runtime.js";
import { note, print } from "../terminal/output.js";

function onError(error: unknown): void {
  printError(error instanceof Error && !isAlidadeError(error) ? (error.stack ?? error.message) : messageOf(error));
}

export async function serve({ allowHost, ...flags }: ServeFlags): Promise<void> {
  const server = await startServer({ ...flags, allowedHosts: allowHost, plugins: defaultPlugins, onError });
  await interruptible(async (signal) => {
    note(
      server.link
        ? "Alidade is serving. This link signs you in as an admin, until the server stops:"
        : "Alidade is serving at:",
    );
    print(server.link ?? server.url);
    if (server.isShared) note("Other machines can reach it, over plain HTTP. Put a proxy with TLS in front.");
    await once(signal, "abort");
    await server.close();
  });
}
