import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";

import { messageOf } from "../../errors.js";
import type { StdioLaunch } from "../launch.js";
import type { Wire } from "../wire.js";
import { DirectCalls } from "./direct-calls.js";
import { type ProcessOptions, ServerProcess } from "./server-process.js";

/** Starts the process at once, so that it boots while the SDK loads. */
export function openStdioWire(launch: StdioLaunch, options: ProcessOptions): Wire {
  const server = new ServerProcess(launch, options);
  const calls = new DirectCalls((message) => server.write(message));
  return {
    dialects: [
      { era: "legacy", transport: "stdio" },
      { era: "modern", transport: "stdio" },
    ],
    transport: () => attach(server, calls),
    callDirectly: (params, call) => calls.send(params, call),
    explain: (error) => `${(server.ending ?? messageOf(error)).replace(/\.$/, "")}.${server.lastWords()}`,
    isMissing: () => server.isMissing,
    close: () => server.stop(),
  };
}

function attach(server: ServerProcess, calls: DirectCalls): Transport {
  let isClosed = false;
  const close = (): void => {
    if (isClosed) return;
    isClosed = true;
    transport.onclose?.();
    calls.failAll(new Error("the connection closed"));
  };
  const transport: Transport = {
    start() {
      server.onMessage = (message) => {
        if (!calls.receive(message)) transport.onmessage?.(message as JSONRPCMessage);
      };
      server.onEnd = close;
      return server.ending === undefined ? Promise.resolve() : Promise.reject(new Error(server.ending));
    },
    send: (message) => Promise.resolve(server.write(message)),
    close: () => Promise.resolve(close()),
  };
  return transport;
}
