import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

import { Seats } from "../concurrency/gate.js";
import { LONGEST_TIMER_MS } from "../concurrency/timers.js";
import { AlidadeError, isAlidadeError, messageOf } from "../errors.js";
import { type Connection, type Notice, TurnedAway } from "./connection.js";
import { hashOfJson } from "../hash.js";
import { excerpt } from "../text.js";
import { launchOf, type RemoteLaunch, type StdioLaunch, type Target } from "./launch.js";
import { describeTool, LocalConnection } from "./local-connection.js";
import type { ServerPlan, ServerPoolOptions } from "./pool-contract.js";
import type { ToolDefinition } from "./server-definition.js";
import type { ServerTool } from "./tools.js";
import type { Dialect, Wire } from "./wire.js";

const DEFAULT_TIMEOUT_SECONDS = 120;
const SHORTEST_START_SECONDS = 20;
const SIGN_IN_SECONDS = 600;
const DEFAULT_CALLS_IN_FLIGHT = 32;
const REMOTE_STARTS_AT_ONCE = 16;
const REMOTE_ATTEMPTS = 3;
const SAMPLE_LENGTH = 200;

/** Makes connections to one server, and holds what they share: limits, credentials and the dialect that worked. */
export class Connector {
  readonly name: string;
  /** Seconds for one call. */
  readonly timeout: number;
  readonly calls: Seats;
  private readonly starts: Seats;
  private readonly memory: { dialect?: Dialect } = {};
  private readonly noticed = new Set<string>();
  private readonly fetches = new Map<string, typeof fetch>();
  private local: Promise<{ definitions: readonly ToolDefinition[]; tools: ServerTool[] }> | undefined;

  constructor(
    private readonly plan: ServerPlan,
    private readonly options: ServerPoolOptions,
    private readonly notice: Notice,
  ) {
    const { name, declaration, definition } = plan;
    const transport = launchOf(plan)?.transport;
    this.name = name;
    this.timeout = declaration?.timeout ?? definition?.timeout ?? DEFAULT_TIMEOUT_SECONDS;
    this.calls = new Seats(
      declaration?.maxConcurrency ?? definition?.maxConcurrency ?? (transport ? DEFAULT_CALLS_IN_FLIGHT : Infinity),
    );
    this.starts = new Seats(transport === "stdio" ? Math.max(2, availableParallelism()) : REMOTE_STARTS_AT_ONCE);
  }

  /** Throws an `AlidadeError`, or the signal's reason, and then leaves nothing running. */
  async connect(target: Target, signal: AbortSignal): Promise<Connection> {
    if (target.transport === "in-process") {
      const { definitions, tools } = await (this.local ??= this.loadTools());
      return new LocalConnection(definitions, this.options.fetch, tools);
    }
    await this.starts.enter(signal);
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          return await this.connectOnce(target, signal);
        } catch (error) {
          if (attempt === REMOTE_ATTEMPTS || !isAlidadeError(error) || !error.retryable) throw error;
          await sleep(error.retryAfterMs ?? 250 * attempt, undefined, { signal });
        }
      }
    } finally {
      this.starts.leave();
    }
  }

  private async connectOnce(launch: StdioLaunch | RemoteLaunch, callerSignal: AbortSignal): Promise<Connection> {
    const seconds = Math.max(this.timeout, this.options.showUrl ? SIGN_IN_SECONDS : SHORTEST_START_SECONDS);
    const timeoutMs = Math.min(seconds * 1000, LONGEST_TIMER_MS);
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(new Error(`it did not answer in ${seconds} s`)), timeoutMs);
    let wire: Wire | undefined;
    try {
      wire = await (launch.transport === "stdio" ? this.openStdio(launch) : this.openRemote(launch));
      const { ClientConnection } = await import("./client-connection.js");
      return await ClientConnection.open(wire, {
        name: this.name,
        memory: this.memory,
        acceptsForms: this.plan.declaration?.elicitation === "defaults",
        notice: this.noticeOnce,
        signal: AbortSignal.any([callerSignal, limit.signal]),
        timeoutMs,
      });
    } catch (error) {
      const message = `Server "${this.name}" could not start: ${wire?.explain(error) ?? messageOf(error)}`;
      await wire?.close();
      callerSignal.throwIfAborted();
      if (isAlidadeError(error)) throw error;
      throw new AlidadeError(wire?.isMissing?.() ? "program-missing" : "server-failed", message, {
        cause: error,
        retryable: wire?.mayPass?.(error) ?? false,
        retryAfterMs: error instanceof TurnedAway ? error.retryAfterMs : undefined,
      });
    } finally {
      clearTimeout(timer);
    }
  }

  private async openStdio(launch: StdioLaunch): Promise<Wire> {
    const { openStdioWire } = await import("./stdio/stdio-wire.js");
    return openStdioWire(launch, {
      hint: this.plan.definition?.needs?.programs?.find(({ command }) => command === launch.command)?.hint,
      onStrayLine: (line) => {
        const problem = `Server "${this.name}" writes lines that are not MCP to stdout; they are skipped`;
        this.noticeOnce(
          "server-stray-output",
          `${problem}. The first: ${JSON.stringify(excerpt(line, SAMPLE_LENGTH))}`,
        );
      },
    });
  }

  private async openRemote(launch: RemoteLaunch): Promise<Wire> {
    const { authorizedFetch, openRemoteWire } = await import("./remote/index.js");
    const key = hashOfJson(launch);
    const fetch = this.fetches.get(key) ?? authorizedFetch(this.name, launch, this.options);
    this.fetches.set(key, fetch);
    return openRemoteWire(launch, fetch);
  }

  private async loadTools(): Promise<{ definitions: readonly ToolDefinition[]; tools: ServerTool[] }> {
    const { definition } = this.plan;
    const source = definition && "tools" in definition ? definition.tools : [];
    try {
      const definitions = typeof source === "function" ? await source() : source;
      return { definitions, tools: definitions.map(describeTool) };
    } catch (cause) {
      if (isAlidadeError(cause)) throw cause;
      throw new AlidadeError("server-failed", `Server "${this.name}" could not start: ${messageOf(cause)}`, { cause });
    }
  }

  private readonly noticeOnce: Notice = (code, message) => {
    if (this.noticed.has(code)) return;
    this.noticed.add(code);
    this.notice(code, message);
  };
}
