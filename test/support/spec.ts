/** A spec's text. JSON is also YAML. */
export const specText = (documents: readonly object[]): string =>
  documents.map((document) => JSON.stringify(document)).join("\n---\n");

export const jsonLines = (items: readonly object[]): string =>
  items.map((item) => `${JSON.stringify(item)}\n`).join("");

/** A task whose answer must be exactly `value`. */
export function task(question: string, value: unknown, more?: object): object {
  return { question, evaluators: [{ func: "raw", op: "=", value }], ...more };
}

export function numbered<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
