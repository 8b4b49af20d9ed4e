import { getConnInfo } from "@hono/node-server/conninfo";
import type { Context } from "hono";

import type { Backend } from "../backend.js";
import { type Role, ROLES } from "../contract/index.js";
import { type Caller, hashOfSecret } from "../data/accounts.js";
import { OPERATOR } from "../data/tables.js";
import { forbid, Refusal } from "../refusals.js";

const MINUTE_MS = 60_000;

/** Decides who a request is from, and whether they may go on. */
export class Gate {
  readonly #linkHash: string | undefined;
  readonly #requests = new Map<string, number>();
  #minuteEndsAt = 0;

  constructor(
    private readonly backend: Backend,
    linkToken: string | undefined,
  ) {
    this.#linkHash = linkToken && hashOfSecret(linkToken);
  }

  async identify(context: Context): Promise<Caller | undefined> {
    const { accounts } = this.backend;
    const secret = /^Bearer +(\S+)$/i.exec(context.req.header("authorization") ?? "")?.[1];
    if (secret === undefined) return undefined;
    return hashOfSecret(secret) === this.#linkHash
      ? { ...(await accounts.user(OPERATOR)), expiresAt: null }
      : accounts.callerOf(secret);
  }

  async admit(context: Context, needed: Role | "anyone"): Promise<Caller | undefined> {
    const { limits } = this.backend;
    const caller = await this.identify(context);
    // Counted apart, so that nobody behind the same proxy can use up a user's share.
    if (caller) this.#count(context, `user ${caller.name}`, limits.requestsPerMinute);
    else
      this.#count(
        context,
        `${needed === "anyone" ? "public" : "refused"} ${getConnInfo(context).remote.address}`,
        limits.unsignedRequestsPerMinute,
      );
    if (needed === "anyone") return caller;
    if (!caller) {
      context.header("WWW-Authenticate", "Bearer");
      throw new Refusal(
        401,
        "unauthorized",
        "Send a valid token as `Authorization: Bearer …`, or open the link that `alidade serve` printed.",
      );
    }
    if (ROLES.indexOf(caller.role) < ROLES.indexOf(needed))
      forbid(`This needs the role ${needed}, and yours is ${caller.role}.`);
    return caller;
  }

  #count(context: Context, sender: string, limit: number): void {
    const now = performance.now();
    if (now >= this.#minuteEndsAt) {
      this.#requests.clear();
      this.#minuteEndsAt = now + MINUTE_MS;
    }
    const count = (this.#requests.get(sender) ?? 0) + 1;
    this.#requests.set(sender, count);
    if (count <= limit) return;
    context.header("Retry-After", String(Math.ceil((this.#minuteEndsAt - now) / 1000)));
    throw new Refusal(429, "rate-limited", `That is more than ${limit} requests in a minute.`);
  }
}
