import type { Location, Problem, Range, ValuePath } from "../../diagnostic.js";
import { closest, withGuess } from "../../closest.js";
import { rangeInString } from "./string-range.js";
import type { SourceDocument } from "./syntax-tree.js";

/** The part of a site to mark: its key, or offsets inside its string. Its value by default. */
export type Part = "key" | Range | undefined;

/** A value of a document, as written, that knows where it stands. */
export class Site {
  private constructor(
    readonly document: SourceDocument,
    readonly value: unknown,
    readonly parent?: Site,
    readonly key?: string | number,
  ) {}

  static of(document: SourceDocument): Site {
    return new Site(document, document.value);
  }

  get path(): ValuePath {
    return this.parent && this.key !== undefined ? [...this.parent.path, this.key] : [];
  }

  /** How a message names it, such as `servers[0]`. */
  get label(): string {
    return typeof this.key === "number" ? `${this.parent?.label ?? ""}[${this.key}]` : (this.key ?? "");
  }

  /** A list's items; a lone value counts as a list of one. */
  get items(): Site[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.at(index));
    return this.value === undefined || this.value === null ? [] : [this];
  }

  /** The text of a YAML scalar that has no quotes, such as `1.10` or `no`. */
  get plainText(): string | undefined {
    const { node, isExact } = this.document.entryAt(this.path);
    return isExact && node.style === "plain" ? this.document.file.text.slice(node.start, node.end) : undefined;
  }

  at(key: string | number): Site {
    const { value } = this;
    const isHeld = typeof value === "object" && value !== null && Object.hasOwn(value, key);
    return new Site(this.document, isHeld ? (value as Record<string | number, unknown>)[key] : undefined, this, key);
  }

  below(path: ValuePath): Site {
    return path.reduce<Site>((site, key) => site.at(key), this);
  }

  range(part?: Part): Range {
    const { key, node, isExact } = this.document.entryAt(this.path);
    const { text } = this.document.file;
    if (isExact && typeof part === "object" && typeof this.value === "string") {
      return rangeInString(text, node, this.value, part);
    }
    const isOneLine = !/[\r\n]/.test(text.slice(node.start, Math.min(node.end, node.start + 500)));
    if (key && (part === "key" || !isExact || node.start === node.end || (node.entries && !isOneLine))) return key;
    if (!node.entries || isOneLine) return { start: node.start, end: node.end };
    return node.entries.values().next().value?.key ?? { start: node.start, end: node.start + 1 };
  }

  locate(part?: Part): Location {
    return this.document.file.locate(this.range(part));
  }

  report(problem: Problem, part?: Part): void {
    this.document.file.workspace.report(problem, this.locate(part));
  }

  error(code: string, message: string, part?: Part): void {
    this.report({ severity: "error", code, message }, part);
  }

  warn(code: string, message: string, part?: Part): void {
    this.report({ severity: "warning", code, message }, part);
  }
}

const MOST_CHOICES = 16;

/** Ends a sentence about an unknown name with the nearest known one, or else with the choices when they are few. */
export function withSuggestion(
  sentence: string,
  name: string,
  candidates: readonly string[],
  choices = candidates,
): Pick<Problem, "message" | "suggestion"> {
  const suggestion = closest(name, candidates);
  if (suggestion !== undefined || choices.length === 0 || choices.length > MOST_CHOICES) {
    return withGuess(sentence.slice(0, -1), suggestion);
  }
  return { message: `${sentence} Known: ${choices.map((choice) => `\`${choice}\``).join(", ")}.` };
}
