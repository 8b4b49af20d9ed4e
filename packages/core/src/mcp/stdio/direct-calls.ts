import { isRecord } from "@alidade/dsl";

import type { Call } from "../connection.js";
import type { CallReply, ToolCallParams } from "../wire.js";

/** Far above the ids of the SDK, which counts from zero on the same pipe. */
const FIRST_ID = 1_000_000_000;

interface Pending {
  call: Call;
  resolve(reply: CallReply): void;
  reject(error: Error): void;
}

/**
 * Sends `tools/call` without the SDK, which checks each message against several schemas and so costs more than all
 * the rest of a call. Everything else on the pipe stays with the SDK.
 */
export class DirectCalls {
  private readonly pending = new Map<number, Pending>();
  private nextId = FIRST_ID;

  constructor(private readonly write: (message: object) => void) {}

  send({ name, arguments: args }: ToolCallParams, call: Call): Promise<CallReply> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      const params = { name, arguments: args, _meta: { progressToken: id } };
      this.write({ jsonrpc: "2.0", id, method: "tools/call", params });
      this.pending.set(id, { call, resolve, reject });
      call.onCancel = (reason) => {
        this.pending.delete(id);
        reject(reason);
        this.write({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      };
    });
  }

  /** Returns whether the message belongs to one of these calls. */
  receive({ id, method, params, result, error }: Record<string, unknown>): boolean {
    if (method !== undefined) {
      const pending =
        method === "notifications/progress" && isRecord(params) && this.pending.get(Number(params.progressToken));
      if (pending) pending.call.extend();
      return Boolean(pending);
    }
    const pending = this.pending.get(Number(id));
    if (!pending) return false;
    this.pending.delete(Number(id));
    if (isRecord(error)) pending.resolve({ error });
    else if (isRecord(result)) pending.resolve({ result });
    else pending.reject(new Error("its reply has neither a result nor an error"));
    return true;
  }

  failAll(error: Error): void {
    for (const pending of this.pending.values()) pending.reject(error);
    this.pending.clear();
  }
}
