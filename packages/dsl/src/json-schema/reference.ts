import type { Value, ValueRecord } from "../value.js";

/** The part of `root` that a pointer such as `#/$defs/city` names. Nothing is ever fetched. */
export function resolveReference(root: unknown, reference: string): Value | undefined {
  const [start, ...segments] = reference.split("/");
  let found = start === "#" ? (root as Value) : undefined;
  for (const segment of segments) {
    try {
      const key = decodeURIComponent(segment).replaceAll("~1", "/").replaceAll("~0", "~");
      found = found && Object.hasOwn(found as object, key) ? (found as ValueRecord)[key] : undefined;
    } catch {
      return undefined;
    }
  }
  return found;
}
