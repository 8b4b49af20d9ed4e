/** Converts each object once. */
export function byIdentity<Source extends object, Result>(
  convert: (source: Source) => Result,
): (source: Source) => Result {
  const results = new WeakMap<Source, Result>();
  return (source) => {
    let result = results.get(source);
    if (result === undefined) results.set(source, (result = convert(source)));
    return result;
  };
}

/** Providers refuse half a surrogate pair, which text that was cut short can end in. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}

export function toJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("\\ud")) return text;
  return JSON.stringify(value, (_key, inner: unknown) => (typeof inner === "string" ? wellFormed(inner) : inner));
}

/** Values as JSON, without the brackets of a list around them. */
export function toJsonItems(values: readonly unknown[]): string {
  return toJson(values).slice(1, -1);
}

/**
 * A request body from `settings` and lists whose items are JSON already. Messages and tools are serialised once, not
 * again on every turn.
 */
export function requestBody(settings: { model?: string }, lists: Record<string, readonly string[]>): string {
  const pieces = [toJson(settings).slice(0, -1)];
  for (const [name, items] of Object.entries(lists)) {
    items.forEach((item, index) => pieces.push(index === 0 ? `,"${name}":[` : ",", item));
    if (items.length > 0) pieces.push("]");
  }
  pieces.push("}");
  // One join copies a long conversation once.
  return pieces.join("");
}
