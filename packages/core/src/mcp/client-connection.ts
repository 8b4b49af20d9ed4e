import { isRecord } from "@alidade/dsl";
import { type Client, ProtocolError, type Tool } from "@modelcontextprotocol/client";
import * as z from "zod";

import { untilAborted } from "../concurrency/signals.js";
import { LONGEST_TIMER_MS } from "../concurrency/timers.js";
import { AlidadeError, isAlidadeError } from "../errors.js";
import { type Call, type Connection, type Notice, TurnedAway } from "./connection.js";
import { type HandshakeOptions, shakeHands } from "./handshake.js";
import { readError, readResult } from "./results.js";
import type { ServerTool, ToolResult } from "./tools.js";
import { type CallReply, STREAM_CUT, type ToolCallParams, type Wire } from "./wire.js";

const MAX_PAGES = 1000;
const METHOD_NOT_FOUND = -32601;

// Looser than the SDK's schemas, which refuse a whole list or result over one flaw.
const anyResult = z.custom<Record<string, unknown>>(isRecord);
const toolPage = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string().catch(""),
      inputSchema: z.record(z.string(), z.unknown()).catch({ type: "object" }),
      annotations: z.object({ readOnlyHint: z.boolean() }).catch({ readOnlyHint: false }),
    }),
  ),
  nextCursor: z.string().nullish(),
});

export interface ClientOptions extends HandshakeOptions {
  name: string;
  /** For each page of a tool list. */
  timeoutMs: number;
  notice: Notice;
}

/** A session with a server in another process, through the SDK's client. */
export class ClientConnection implements Connection {
  failure: Error | undefined;
  private client!: Client;
  private isModern = false;
  private listing: Promise<readonly ServerTool[]> | undefined;
  private known = new Map<string, ServerTool>();

  private constructor(
    private readonly wire: Wire,
    private readonly options: ClientOptions,
  ) {}

  /** Resolves once the server has listed its tools. The caller closes the wire if it fails. */
  static async open(wire: Wire, options: ClientOptions): Promise<Connection> {
    const connection = new ClientConnection(wire, options);
    connection.client = await shakeHands(wire, options, () => (connection.listing = undefined));
    connection.isModern = connection.client.getProtocolEra() === "modern";
    connection.client.onclose = () => (connection.failure ??= connection.fault(new Error("the connection closed")));
    await untilAborted(connection.list(), options.signal);
    return connection;
  }

  get version(): string {
    const server = this.client.getServerVersion();
    return server ? `${server.name} ${server.version}` : "unknown";
  }

  get protocol(): string {
    return this.client.getNegotiatedProtocolVersion() ?? "unknown";
  }

  listTools(): Promise<readonly ServerTool[]> {
    return this.list().catch((error: unknown) => {
      this.listing = undefined;
      throw this.fault(error);
    });
  }

  async callTool(name: string, args: Record<string, unknown>, call: Call): Promise<ToolResult> {
    const isListed = this.known.has(name);
    const params = { name, arguments: args };
    try {
      const direct = this.isModern ? undefined : this.wire.callDirectly?.(params, call);
      const reply = await (direct ?? this.callThroughClient(params, call));
      return "result" in reply ? readResult(reply.result, isListed) : readError(reply.error, isListed);
    } catch (error) {
      if (error instanceof ProtocolError && error.data !== STREAM_CUT) return readError(error, isListed);
      throw this.fault(error);
    }
  }

  async close(): Promise<void> {
    await this.wire.close();
    await this.client.close();
  }

  private async callThroughClient(params: ToolCallParams, call: Call): Promise<CallReply> {
    const options = { signal: call.signal, onprogress: call.extend, timeout: LONGEST_TIMER_MS };
    if (!this.isModern) {
      return { result: await this.client.request({ method: "tools/call", params: { ...params } }, anyResult, options) };
    }
    // `callTool` copies the arguments that a modern server marks into headers. It is given no output schema to check.
    const inputSchema = this.known.get(params.name)?.inputSchema as Tool["inputSchema"] | undefined;
    const toolDefinition = inputSchema && { name: params.name, inputSchema };
    return { result: await this.client.callTool(params, { ...options, toolDefinition }) };
  }

  private list(): Promise<readonly ServerTool[]> {
    return (this.listing ??= this.fetchTools());
  }

  private async fetchTools(): Promise<readonly ServerTool[]> {
    const { name: server, notice } = this.options;
    const tools = new Map<string, ServerTool>();
    const cursors = new Set<string>();
    for (let cursor: string | undefined, pages = 1; ; cursors.add(cursor), pages++) {
      const page = await this.fetchPage(cursor);
      const hasNew = page.tools.some(({ name }) => !tools.has(name));
      for (const { annotations, ...tool } of hasNew ? page.tools : []) {
        if (!tools.has(tool.name)) tools.set(tool.name, { ...tool, readOnly: annotations.readOnlyHint });
        else notice("tool-repeated", `Server "${server}" lists the tool "${tool.name}" twice; the first is used.`);
      }
      // An empty cursor is a valid one, but some servers mean by it that the list has ended.
      if (typeof page.nextCursor !== "string" || (cursor === "" && !hasNew)) break;
      cursor = page.nextCursor;
      // A server that keeps the position itself may give one cursor for every page.
      if ((cursors.has(cursor) && !hasNew) || pages === MAX_PAGES) {
        notice("tool-list-loops", `Server "${server}" never ends its tool list; the ${tools.size} seen are used.`);
        break;
      }
    }
    this.known = tools;
    return [...tools.values()];
  }

  private async fetchPage(cursor: string | undefined): Promise<z.output<typeof toolPage>> {
    const request = { method: "tools/list", params: cursor === undefined ? {} : { cursor } };
    try {
      return await this.client.request(request, toolPage, { timeout: this.options.timeoutMs });
    } catch (error) {
      if (cursor === "" && error instanceof ProtocolError) return { tools: [] };
      // Some servers have tools without saying so, so even one that claims none is asked.
      const hasNoTools = error instanceof ProtocolError && error.code === METHOD_NOT_FOUND;
      if (hasNoTools && !this.client.getServerCapabilities()?.tools) return { tools: [] };
      throw error;
    }
  }

  private fault(error: unknown): Error {
    if (error instanceof TurnedAway || isAlidadeError(error)) return error;
    return new AlidadeError("server-failed", `Server "${this.options.name}" failed: ${this.wire.explain(error)}`, {
      cause: error,
    });
  }
}
