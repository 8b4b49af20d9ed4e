/** A spec's text. JSON is also YAML. */
export const specText = (documents) => documents.map((document) => JSON.stringify(document)).join("\n---\n");

export const jsonLines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");

/** A task whose answer must be exactly `value`. */
export const task = (question, value, more) => ({ question, evaluators: [{ func: "raw", op: "=", value }], ...more });

export const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
