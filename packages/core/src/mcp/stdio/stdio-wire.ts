import type { Transport } from "@modelcontextprotocol/client";

import { messageOf } from "../../errors.js";
import type { StdioLaunch } from "../launch.js";
import type { Wire } from "../wire.js";
import { type ProcessOptions, ServerProcess } from "./server-process.js";

/** Starts the process at once, so that it boots while the SDK loads. */
export function openStdioWire(launch: StdioLaunch, options: ProcessOptions): Wire {
  const server = new ServerProcess(launch, options);
  return {
    dialects: [
      { era: "legacy", transport: "stdio" },
      { era: "modern", transport: "stdio" },
    ],
    transport: () => attach(server),
    explain: (error) => `${(server.ending ?? messageOf(error)).replace(/\.$/, "")}.${server.lastWords()}`,
    isMissing: () => server.isMissing,
    close: () => server.stop(),
  };
}

function attach(server: ServerProcess): Transport {
  let isClosed = false;
  const close = (): void => {
    if (isClosed) return;
    isClosed = true;
    transport.onclose?.();
  };
  const transport: Transport = {
    start() {
      server.onMessage = (message) => transport.onmessage?.(message);
      server.onEnd = close;
      return Promise.resolve();
    },
    send(message) {
      if (server.ending !== undefined) return Promise.reject(new Error(server.ending));
      server.write(JSON.stringify(message));
      return Promise.resolve();
    },
    close: () => Promise.resolve(close()),
  };
  return transport;
}
