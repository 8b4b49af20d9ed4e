import { isIP } from "node:net";

import { isLoopback } from "@alidade/core";
import type { MiddlewareHandler } from "hono";

import { Refusal } from "../refusals.js";

function parse(url: string): URL | undefined {
  return URL.canParse(url) ? new URL(url) : undefined;
}

/** `host` as a URL spells it. */
export function inUrl(host: string): string {
  return isIP(host) === 6 ? `[${host}]` : host;
}

export const EVERY_ADDRESS = ["0.0.0.0", "::"];

export function isShared(listensOn: string): boolean {
  return EVERY_ADDRESS.includes(listensOn) || !isLoopback(inUrl(listensOn));
}

/**
 * Refuses a page of another site, and one that reaches us under its own name through DNS rebinding. An address cannot
 * be rebound, so a server that listens beyond loopback answers to any.
 */
export function ownSiteOnly(listensOn: string, allowed: readonly string[]): MiddlewareHandler {
  const allowedUrls = allowed.map((name) => {
    const url = parse(name.includes("://") ? name : `http://${inUrl(name)}`);
    if (!url?.hostname || url.hostname.includes("*"))
      throw new Refusal(400, "invalid-host", `\`${name}\` is not a host's name, as evals.example.com is.`);
    return url;
  });
  const names = new Set([
    "localhost",
    "127.0.0.1",
    "[::1]",
    inUrl(listensOn).toLowerCase(),
    ...allowedUrls.map(({ hostname }) => hostname),
  ]);
  const takesAnyAddress = isShared(listensOn);

  return async (context, next) => {
    const { host, hostname } = parse(`http://${context.req.header("host") ?? ""}`) ?? { host: "", hostname: "" };
    if (!names.has(hostname) && !(takesAnyAddress && isIP(hostname.replace(/^\[|\]$/g, "")))) {
      throw new Refusal(
        403,
        "unknown-host",
        "This server does not answer to that name. Its operator can add it with --allow-host.",
      );
    }
    const origin = context.req.header("origin");
    // A proxy may put its upstream's name in `Host`.
    if (origin !== undefined && ![host, ...allowedUrls.map((url) => url.host)].includes(parse(origin)?.host ?? "")) {
      throw new Refusal(403, "foreign-origin", "Pages of other sites cannot call this server.");
    }
    await next();
  };
}
