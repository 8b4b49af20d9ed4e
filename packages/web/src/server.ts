import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";

import { invalidInput, messageOf } from "@alidade/core";
import { createAdaptorServer } from "@hono/node-server";

import { type BackendOptions, openBackend } from "./backend.js";
import { newSecret } from "./data/accounts.js";
import { createApp } from "./http/app.js";
import { EVERY_ADDRESS, inUrl, isShared } from "./http/hosts.js";

const DEFAULT_PORT = 4180;

export interface ServerOptions extends BackendOptions {
  /** 0 takes any free port. */
  port?: number | undefined;
  /** Loopback by default. */
  host?: string | undefined;
  /** Further names that it answers to, such as a proxy's. */
  allowedHosts?: readonly string[] | undefined;
  /** `false` leaves the store's tokens as the only way in. */
  link?: boolean | undefined;
  /** The folder of the pages to serve, in place of the built dashboard. */
  dashboard?: string | undefined;
}

export interface RunningServer {
  url: string;
  /** It listens beyond loopback. */
  isShared: boolean;
  /** An admin's token that is stored nowhere, and ends with the server. */
  token: string | undefined;
  /** Signs a browser in with `token`. A fragment is never sent, so no log holds it. */
  link: string | undefined;
  /** Interrupts its runs, which can be resumed, and waits for their cleanups. */
  close(): Promise<void>;
}

/** From the sources and from the bundle alike. */
const BUILT_DASHBOARD = "../dist/dashboard";

async function listen(server: Server, port: number, host: string): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const isTaken = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
    const reason = isTaken ? "another program has that port. Choose another with --port." : messageOf(cause);
    throw invalidInput("cannot-listen", `Cannot listen on ${inUrl(host)}:${port}: ${reason}`, cause);
  }
}

export async function startServer(options: ServerOptions = {}): Promise<RunningServer> {
  const { port = DEFAULT_PORT, host = "127.0.0.1", allowedHosts = [], link = true } = options;
  const { dashboard = fileURLToPath(new URL(BUILT_DASHBOARD, import.meta.url)) } = options;
  const token = link ? newSecret() : undefined;
  const backend = await openBackend(options);
  try {
    const app = createApp(backend, { host, allowedHosts, linkToken: token, dashboard });
    // Providers' SDKs share this process, and need the real `Request` and `Response`.
    const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
    const url = `http://${EVERY_ADDRESS.includes(host) ? "localhost" : inUrl(host)}:${await listen(server, port, host)}`;
    let closing: Promise<void> | undefined;
    const close = async (): Promise<void> => {
      server.close().closeAllConnections();
      await backend.close();
    };
    return {
      url,
      isShared: isShared(host),
      token,
      link: token && `${url}/#token=${token}`,
      close: () => (closing ??= close()),
    };
  } catch (error) {
    await backend.close();
    throw error;
  }
}
