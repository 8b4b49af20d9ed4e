import { randomUUID } from "node:crypto";

import { type McpServer, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";

/** Clients seldom end their sessions, so past this many the one unused for longest is ended. */
const MOST_SESSIONS = 1000;

export function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }, { status, headers });
}

/** Serves the revisions before 2026-07-28. They cancel a call in a second request, which only a session can match to it. */
export class Sessions {
  /** In order of last use. */
  readonly #transports = new Map<string, WebStandardStreamableHTTPServerTransport>();

  constructor(private readonly createServer: () => McpServer) {}

  async fetch(request: Request): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id === null) return this.#begin(request);
    const transport = this.#transports.get(id);
    if (!transport) return refusal(404, "There is no such session. Initialize a new one.");
    this.#transports.delete(id);
    this.#transports.set(id, transport);
    return transport.handleRequest(request);
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#transports.values(), (transport) => transport.close()));
  }

  async #begin(request: Request): Promise<Response> {
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessionclosed: (id) => void this.#transports.delete(id),
      onsessioninitialized: async (id) => {
        this.#transports.set(id, transport);
        if (this.#transports.size <= MOST_SESSIONS) return;
        const [oldestId, oldest] = this.#transports.entries().next().value!;
        this.#transports.delete(oldestId);
        await oldest.close();
      },
    });
    await this.createServer().connect(transport);
    return transport.handleRequest(request);
  }
}
