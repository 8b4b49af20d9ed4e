import { Client, ProtocolError, SdkHttpError } from "@modelcontextprotocol/client";

import { untilAborted } from "../concurrency/signals.js";
import { LONGEST_TIMER_MS } from "../concurrency/timers.js";
import manifest from "../../package.json" with { type: "json" };
import type { Dialect, Wire } from "./wire.js";

const MODERN_REVISION = "2026-07-28";
const UNSUPPORTED_REVISION = -32022;

/** The SDK prints unless it is given a logger. */
export const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export interface HandshakeOptions {
  /** Holds the dialect that worked, so that later connections to this server try no other. */
  memory: { dialect?: Dialect };
  /** Whether to accept a server's forms with their default values. */
  acceptsForms: boolean;
  signal: AbortSignal;
}

/**
 * Opens with `initialize`, which nearly every server answers, and tries another dialect on the same wire only when
 * the server says no. An ordinary server so sees no probe, and none is started twice.
 */
export async function shakeHands(wire: Wire, options: HandshakeOptions, onToolsChanged: () => void): Promise<Client> {
  const { memory, signal } = options;
  let refusal: Error | undefined;
  for (const dialect of memory.dialect ? [memory.dialect] : wire.dialects) {
    const client = createClient(dialect, options.acceptsForms, onToolsChanged);
    const transport = wire.transport(dialect);
    try {
      await untilAborted(client.connect(transport, { timeout: LONGEST_TIMER_MS, signal }), signal);
      memory.dialect = dialect;
      return client;
    } catch (error) {
      await transport.close();
      signal.throwIfAborted();
      if (!refusal && !isRefusal(error)) throw error;
      // The first answer says most, unless it only pointed to the newer revision.
      if (!refusal || (refusal instanceof ProtocolError && refusal.code === UNSUPPORTED_REVISION)) {
        refusal = error as Error;
      }
    }
  }
  throw refusal!;
}

function isRefusal(error: unknown): boolean {
  return error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404, 405].includes(error.status));
}

function createClient({ era }: Dialect, acceptsForms: boolean, onChanged: () => void): Client {
  const client = new Client(
    { name: "alidade", version: manifest.version },
    {
      logger: SILENT,
      capabilities: acceptsForms ? { elicitation: { form: { applyDefaults: true } } } : {},
      versionNegotiation: { mode: era === "modern" ? { pin: MODERN_REVISION } : "legacy" },
      // A modern server tells of changes only to a client that subscribes, which this option does.
      listChanged: era === "modern" ? { tools: { autoRefresh: false, debounceMs: 0, onChanged } } : undefined,
    },
  );
  client.setNotificationHandler("notifications/tools/list_changed", onChanged);
  if (acceptsForms) {
    client.setRequestHandler("elicitation/create", ({ params }) => {
      if (params.mode === "url") return { action: "decline" };
      const { properties, required = [] } = params.requestedSchema;
      const isComplete = required.every((field) => properties[field]?.default !== undefined);
      return isComplete ? { action: "accept", content: {} } : { action: "decline" };
    });
  }
  return client;
}
