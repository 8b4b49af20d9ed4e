import { messageOf } from "../errors.js";

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function whyUnreachable(error: unknown): string {
  return messageOf((error as Error).cause ?? error);
}

/** The wait that a `Retry-After` header asks for, in seconds or as a date. In milliseconds. */
export function retryAfterOf(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const ms = /^[\d.]+s?$/.test(after) ? parseFloat(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
