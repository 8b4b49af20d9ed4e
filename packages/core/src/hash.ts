import { hash } from "node:crypto";

import { isRecord } from "@alidade/dsl";

export function hashOf(text: string): string {
  return hash("sha256", text).slice(0, 16);
}

/** JSON with sorted keys, so that their order does not change a hash. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === "bigint") return `${item}n`;
    return isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item;
  });
}

/** Sixteen hexadecimal digits that stand for a JSON value, whatever the order of its keys. */
export function hashOfJson(value: unknown): string {
  return hashOf(canonicalJson(value));
}
