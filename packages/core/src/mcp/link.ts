import { setTimeout as sleep } from "node:timers/promises";

import { untilAborted } from "../concurrency/signals.js";
import { AlidadeError } from "../errors.js";
import { type Connection, TurnedAway } from "./connection.js";
import type { Connector } from "./connector.js";
import { Deadlines } from "./deadlines.js";
import type { Target } from "./launch.js";
import type { TrialPlace } from "./pool-contract.js";
import type { ServerTool, ToolResult } from "./tools.js";

const BUSY_RETRIES = 6;

export type Caller = Pick<TrialPlace, "notice" | "waiting" | "variables">;

/** A lasting way to one server: it holds a connection, and replaces one that is lost. */
export class Link {
  /** Whether it holds one trial's state, whose loss that trial must hear of. */
  isPrivate = false;
  private readonly closing = new AbortController();
  private readonly deadlines: Deadlines;
  /** Every connection that is not yet closed, with the number of requests on it. */
  private readonly requests = new Map<Connection, number>();
  private readonly closings = new Set<Promise<void>>();
  private current: Connection | undefined;
  private connecting: Promise<Connection> | undefined;
  private hasReportedFailure = false;

  constructor(
    private readonly connector: Connector,
    readonly target: Target,
  ) {
    this.deadlines = new Deadlines(connector.name, connector.timeout);
  }

  get isReady(): boolean {
    return this.current !== undefined && this.current.failure === undefined;
  }

  get hasFailed(): boolean {
    return this.current?.failure !== undefined;
  }

  /** One attempt serves all who wait. A failed one is forgotten, so the next caller tries again. */
  connect(): Promise<Connection> {
    this.closing.signal.throwIfAborted();
    if (this.current) return Promise.resolve(this.current);
    return (this.connecting ??= this.connector
      .connect(this.target, this.closing.signal)
      .then((connection) => {
        this.requests.set(connection, 0);
        this.hasReportedFailure = false;
        return (this.current = connection);
      })
      .finally(() => (this.connecting = undefined)));
  }

  /** Connects in the background. Should that fail, the first use tries again and reports why. */
  warmUp(): this {
    this.connect().catch(() => {});
    return this;
  }

  listTools(signal: AbortSignal, caller: Caller): Promise<readonly ServerTool[]> {
    return this.send(signal, caller, (connection) => untilAborted(connection.listTools(), signal));
  }

  async callTool(
    name: string,
    args: Record<string, unknown>,
    signal: AbortSignal,
    caller: Caller,
  ): Promise<ToolResult> {
    const { calls } = this.connector;
    const turn = calls.enter(signal);
    if (turn) await caller.waiting(turn);
    try {
      return await this.send(signal, caller, (connection) =>
        this.deadlines.run(name, signal, (call) => connection.callTool(name, args, call, () => caller.variables())),
      );
    } finally {
      calls.leave();
    }
  }

  async close(): Promise<void> {
    this.closing.abort(new AlidadeError("server-failed", `Server "${this.connector.name}" was closed.`));
    await this.connecting?.catch(() => {});
    this.current = undefined;
    for (const connection of this.requests.keys()) this.dispose(connection);
    await Promise.all(this.closings);
  }

  /** Sends a request, and again only if the server turned it away unread. */
  private async send<T>(signal: AbortSignal, caller: Caller, request: (to: Connection) => Promise<T>): Promise<T> {
    const { name } = this.connector;
    let hasRenewed = false;
    for (let busyReplies = 0; ;) {
      const connection = this.isReady ? this.current! : await this.reconnect(signal, caller);
      this.count(connection, 1);
      try {
        return await request(connection);
      } catch (error) {
        if (connection === this.current && connection.failure) this.hasReportedFailure = true;
        if (!(error instanceof TurnedAway)) throw error;
        if (error.why === "session-expired" && !hasRenewed) {
          hasRenewed = true;
          if (connection === this.current) this.current = undefined;
          caller.notice(
            "session-expired",
            `Server "${name}" forgot its session. A new one may lack the old one's state.`,
          );
        } else if (error.why === "busy" && busyReplies < BUSY_RETRIES) {
          const wait = error.retryAfterMs ?? 500 * 2 ** busyReplies;
          busyReplies++;
          await caller.waiting(untilAborted(sleep(wait, undefined, { signal }), signal));
        } else {
          throw new AlidadeError("server-failed", `Server "${name}" failed: ${error.message}.`, { cause: error });
        }
      } finally {
        this.count(connection, -1);
      }
    }
  }

  private reconnect(signal: AbortSignal, caller: Caller): Promise<Connection> {
    const lost = this.current;
    if (lost?.failure) {
      if (this.isPrivate && !this.hasReportedFailure) {
        this.hasReportedFailure = true;
        throw lost.failure;
      }
      this.current = undefined;
      this.count(lost, 0);
      caller.notice("server-restarted", `${lost.failure.message}\nIt is started again, without the state that it had.`);
    }
    return caller.waiting(untilAborted(this.connect(), signal));
  }

  /** A replaced connection stays up until its requests have their answers. */
  private count(connection: Connection, change: number): void {
    const count = this.requests.get(connection);
    if (count === undefined) return;
    this.requests.set(connection, count + change);
    if (count + change === 0 && connection !== this.current) this.dispose(connection);
  }

  private dispose(connection: Connection): void {
    this.requests.delete(connection);
    const closing = connection.close().finally(() => this.closings.delete(closing));
    this.closings.add(closing);
  }
}
