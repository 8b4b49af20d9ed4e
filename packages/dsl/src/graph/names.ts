/** The name that every graph can read. */
export const QUESTION = "question";

/** What a graph or a node can read, with each enclosing graph's names behind its own. */
export class Names<Entry> {
  readonly own: Map<string, Entry>;

  constructor(
    entries: Iterable<readonly [string | undefined, Entry]> = [],
    readonly outer?: Names<Entry>,
  ) {
    this.own = new Map([...entries].flatMap(([name, entry]) => (name === undefined ? [] : [[name, entry] as const])));
  }

  get(name: string): Entry | undefined {
    return this.own.get(name) ?? this.outer?.get(name);
  }

  all(): string[] {
    return [...this.own.keys(), ...(this.outer?.all() ?? [])];
  }

  with(entries?: Iterable<readonly [string | undefined, Entry]>): Names<Entry> {
    return new Names(entries, this);
  }
}
