import { escapePattern } from "../text.js";

/** Anything shorter cannot be told from ordinary text. */
const SHORTEST_SECRET = 4;
/** A value like this may be an ordinary word or number, so it is not looked for inside longer ones. */
const WORD = /^(?:\p{L}{1,11}|\d{1,11})$/u;
const PLACEHOLDER = /\[secret:([^\]\s]+)\]/g;

/** With backslashes, it is text that only looked like a placeholder. */
const PLACEHOLDER_OR_LIKE = /\[secret(\\*):([^\]\s]+)\]/g;

/** Our own vocabulary and identifiers. Readers depend on them, so they stay whatever a password happens to be. */
const STRUCTURAL = new Set(
  `type role status stop code kind finish format mode refused path trial id callId key hash toolset tools mediaType
   task benchmark agent category server tool name llm provider model directory invocation tasks`.split(/\s+/),
);
/** Data of others' making, in which the names above mean nothing special. */
const FREE_FORM = new Set(
  "arguments args structured value config launch variables inputSchema responseSchema".split(" "),
);

/** Copies only what changes, so that the usual case allocates nothing. */
export function mapStrings<T>(value: T, change: (text: string) => string, isFreeForm = true): T {
  if (typeof value === "string") return change(value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items = (value as unknown[]).map((item) => mapStrings(item, change, isFreeForm));
    return items.some((item, index) => item !== value[index]) ? (items as T) : value;
  }
  const record = value as Record<string, unknown>;
  let changes: Map<string, [string, unknown]> | undefined;
  for (const key in record) {
    const item = record[key];
    const isKept = STRUCTURAL.has(key) && (typeof item === "string" || key === "invocation" || key === "tasks");
    if (!isFreeForm && (isKept || (key === "data" && record.type === "image"))) continue;
    const isInside = isFreeForm || FREE_FORM.has(key) || (key === "request" && record.type === "lookup");
    const newKey = isFreeForm ? change(key) : key;
    const newItem = mapStrings(item, change, isInside);
    if (newKey !== key || !Object.is(newItem, item)) (changes ??= new Map()).set(key, [newKey, newItem]);
  }
  return changes ? (Object.fromEntries(Object.entries(record).map((old) => changes.get(old[0]) ?? old)) as T) : value;
}

/** The secrets that a redacted text still names. */
export function placeholdersIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(PLACEHOLDER), (match) => match[1] ?? ""))];
}

/** Swaps secret values for placeholders that name them, and back. */
export class Redactor {
  readonly #names = new Map<string, string>();
  readonly #values = new Map<string, string>();
  #pattern: RegExp | undefined;

  constructor(
    secrets: Iterable<readonly [name: string, value: string]> = [],
    private readonly isOneWay = false,
  ) {
    for (const [name, value] of secrets) this.add(name, value);
  }

  add(name: string, value: string): void {
    if (value.length < SHORTEST_SECRET || this.#names.has(value)) return;
    let unique = name.replace(/[\]\s]/g, "_");
    while (this.#values.has(unique)) unique += "+";
    this.#learn(unique, value);
    this.#learn(`${unique}:url`, encodeURIComponent(value));
    // A tool's JSON text may be a string in structured content, which a check's reason then quotes.
    for (let depth = 1, escaped = value; depth <= 3; depth++) {
      escaped = JSON.stringify(escaped).slice(1, -1);
      this.#learn(unique + ":json".repeat(depth), escaped);
    }
  }

  /** A redactor that knows only these placeholders. */
  only(names: Iterable<string>): Redactor {
    const some = new Redactor();
    for (const name of names) {
      const value = this.#values.get(name);
      if (value !== undefined) some.#learn(name, value);
    }
    return some;
  }

  readonly text = (text: string): string => {
    if (this.#names.size === 0 || text.length < SHORTEST_SECRET) return text;
    this.#pattern ??= this.#compile();
    return text.replace(this.#pattern, (found) => {
      const name = this.#names.get(found);
      return name === undefined ? found : `[secret:${name}]`;
    });
  };

  readonly restoreText = (text: string): string =>
    text.includes("[secret")
      ? text.replace(PLACEHOLDER_OR_LIKE, (whole, escapes: string, name: string) => {
          if (escapes) return `[secret${escapes.slice(1)}:${name}]`;
          return this.isOneWay ? whole : (this.#values.get(name) ?? whole);
        })
      : text;

  /** A model or a web page could otherwise write a placeholder, and be given its secret on a resume. */
  readonly #restorableText = (text: string): string =>
    this.text(
      text.includes("[secret")
        ? text.replace(PLACEHOLDER_OR_LIKE, (whole, escapes: string, name: string) =>
            escapes || this.#values.has(name) ? `[secret\\${escapes}:${name}]` : whole,
          )
        : text,
    );

  /** For our own records: events, results and messages. */
  record<T>(record: T): T {
    return this.#names.size === 0 ? record : mapStrings(record, this.text, false);
  }

  /** For what `restore` will be given, which then returns exactly this. Apply it once. */
  restorable<T>(record: T): T {
    return mapStrings(record, this.#restorableText, false);
  }

  restore<T>(record: T): T {
    return mapStrings(record, this.restoreText, false);
  }

  /** Passes on streamed text, holding back any ending that may be the start of a secret. */
  stream(emit: (text: string) => void): { write: (text: string) => void; end: () => void } {
    let held = "";
    const release = (length: number): void => {
      if (length > 0) emit(this.text(held.slice(0, length)));
      held = held.slice(length);
    };
    return {
      write: (text) => {
        held += text;
        release(this.#safeLength(held));
      },
      end: () => release(held.length),
    };
  }

  #safeLength(text: string): number {
    const secrets = [...this.#names.keys()];
    const couldStartAt = (start: number): boolean =>
      secrets.some((secret) => secret.startsWith(text.slice(start, start + secret.length)));
    for (let start = 0; start < text.length; start++) {
      if (!couldStartAt(start)) continue;
      const whole = secrets.find((secret) => text.startsWith(secret, start) && start + secret.length < text.length);
      if (!whole) return start;
      start += whole.length - 1;
    }
    return text.length;
  }

  #learn(name: string, value: string): void {
    if (this.#names.has(value)) return;
    this.#names.set(value, name);
    this.#values.set(name, value);
    this.#pattern = undefined;
  }

  #compile(): RegExp {
    const alternatives = [...this.#names.keys()]
      .sort((a, b) => b.length - a.length)
      .map((value) =>
        WORD.test(value)
          ? `(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))${value}(?![A-Za-z0-9])`
          : escapePattern(value),
      );
    // Placeholders match first and are left alone, so redacting twice changes nothing.
    return new RegExp(["\\[secret:[^\\]\\s]+\\]", ...alternatives].join("|"), "g");
  }
}
