import { canonicalJson, hashOf } from "../effects/keys.js";

/** Sixteen hexadecimal digits that stand for a JSON value, whatever the order of its keys. */
export function digest(value: unknown): string {
  return hashOf(canonicalJson(value));
}
