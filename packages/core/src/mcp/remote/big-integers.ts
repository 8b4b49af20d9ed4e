import { randomUUID } from "node:crypto";

import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";

// The SDK's transports cannot write a `bigint`. It passes through them as marked text, and leaves as digits.
const MARK = randomUUID();

export function quotingIntegers(transport: Transport): Transport {
  const send = transport.send.bind(transport);
  const quote = (_key: string, value: unknown): unknown => (typeof value === "bigint" ? MARK + value + MARK : value);
  transport.send = (message, options) => send(JSON.parse(JSON.stringify(message, quote)) as JSONRPCMessage, options);
  return transport;
}

export function unquotingIntegers(fetch: typeof globalThis.fetch): typeof globalThis.fetch {
  return (url, init) =>
    typeof init?.body === "string"
      ? fetch(url, { ...init, body: init.body.replaceAll(`"${MARK}`, "").replaceAll(`${MARK}"`, "") })
      : fetch(url, init);
}
