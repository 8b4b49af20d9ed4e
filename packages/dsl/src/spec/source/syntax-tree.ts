import type { Range, ValuePath } from "../../diagnostic.js";
import type { SourceFile } from "./source-file.js";

/** Where a value stands in its file. A quoted string's range includes the quotes. */
export interface SyntaxNode extends Range {
  style?: "plain" | "single" | "double" | "block";
  /** A list's items by index, or a mapping's values by key. */
  entries?: Map<string | number, SyntaxEntry>;
}

export interface SyntaxEntry {
  key?: Range;
  /** For an alias, the node of its anchor. */
  node: SyntaxNode;
}

/** One YAML document, JSON file or line of JSON Lines. Its tree is built when a position is first asked for. */
export class SourceDocument {
  #tree: SyntaxNode | undefined;

  constructor(
    readonly file: SourceFile,
    readonly value: unknown,
    readonly range: Range,
    private readonly buildTree: () => SyntaxNode,
  ) {}

  get tree(): SyntaxNode {
    return (this.#tree ??= this.buildTree());
  }

  /** The entry at `path`, or the nearest one that encloses it. */
  entryAt(path: ValuePath): SyntaxEntry & { isExact: boolean } {
    let entry: SyntaxEntry = { node: this.tree };
    for (const key of path) {
      const child = childOf(entry.node, key);
      if (!child) return { ...entry, isExact: false };
      entry = child;
    }
    return { ...entry, isExact: true };
  }

  /** The innermost key or value that an offset of the file touches. */
  pathAt(offset: number): { path: ValuePath; isKey: boolean; node: SyntaxNode } {
    const touches = (range: Range | undefined): boolean => !!range && range.start <= offset && offset <= range.end;
    const path: (string | number)[] = [];
    for (let node = this.tree; ;) {
      const found = [...(node.entries ?? [])].find(([, entry]) => touches(entry.key) || touches(entry.node));
      if (!found) return { path, isKey: false, node };
      const [key, entry] = found;
      path.push(key);
      node = entry.node;
      if (touches(entry.key)) return { path, isKey: true, node };
    }
  }
}

function childOf(node: SyntaxNode, key: string | number): SyntaxEntry | undefined {
  const own = node.entries?.get(key);
  const merged = node.entries?.get("<<")?.node;
  if (own || !merged) return own;
  const parents = merged.entries?.has(0) ? [...merged.entries.values()].map((entry) => entry.node) : [merged];
  return parents.map((parent) => childOf(parent, key)).find((entry) => entry !== undefined);
}

/** Text that was copied from a chat often keeps its fence, which would show only as a syntax error elsewhere. */
export function findFenceHint(text: string): string | undefined {
  return /^\s*```/.test(text) ? "Remove the Markdown code fence (```) around the file." : undefined;
}

/** Adds a mapping's entry, and reports a key that it already has. */
export function addEntry(file: SourceFile, mapping: SyntaxNode, name: string, key: Range, node: SyntaxNode): void {
  const first = mapping.entries?.get(name)?.key;
  if (first && name !== "<<") {
    const isDocument = name === "kind" || (name === "spec" && mapping.entries?.has("kind"));
    const hint = isDocument ? "Put a `---` line between documents." : "Remove one of the two.";
    file.error(key, "duplicate-key", `The key \`${name}\` is already set on line ${file.locate(first).line}. ${hint}`);
  }
  mapping.entries?.set(name, { key, node });
}
