import {
  constructFromEvents,
  CORE_SCHEMA,
  defineScalarTag,
  dump,
  intCoreTag,
  mergeTag,
  parseEvents,
  YAMLException,
} from "js-yaml";

import type { Range } from "../../diagnostic.js";
import { LIMITS, TOO_DEEP_MESSAGE, tooLargeMessage } from "./limits.js";
import { FILE_START, type SourceFile } from "./source-file.js";
import { findFenceHint, SourceDocument, type SyntaxNode } from "./syntax-tree.js";
import { type Extent, findExcessAlias } from "./yaml-aliases.js";
import { buildYamlTrees } from "./yaml-tree.js";

const exactIntegerTag = defineScalarTag<number | bigint>(intCoreTag.tagName, {
  ...intCoreTag,
  resolve(source, isExplicit, tagName) {
    const value = intCoreTag.resolve(source, isExplicit, tagName);
    return typeof value === "number" && !Number.isSafeInteger(value) && /^[-+]?\d+$/.test(source)
      ? BigInt(source)
      : value;
  },
  identify: (value) => typeof value === "bigint" || intCoreTag.identify(value),
});

// YAML 1.1's `no` and `1_000` are read later, where a schema asks for a boolean or a number, so that text stays text.
const schema = CORE_SCHEMA.withTags(mergeTag, exactIntegerTag);

export interface YamlFile {
  /** Without the empty ones. */
  documents: SourceDocument[];
  /** The text of each document that could not be parsed. */
  broken: string[];
}

/** Each document is parsed alone, so that a syntax error in one hides nothing in the others. */
export function parseYaml(file: SourceFile, mostDocuments = Infinity): YamlFile {
  if (file.text.length > LIMITS.yamlBytes) {
    file.error(FILE_START, "file-too-large", tooLargeMessage(LIMITS.yamlBytes));
    return { documents: [], broken: [""] };
  }
  const ranges = splitDocuments(file.text);
  const excess = ranges.filter(({ start, end }) => start < end)[mostDocuments];
  if (excess) {
    const message = `A spec may have at most ${mostDocuments} documents. Split it into several specs.`;
    file.error({ start: excess.start, end: excess.start + 3 }, "too-many-documents", message);
    return { documents: [], broken: [""] };
  }
  const aliased: Extent = { values: 0, characters: 0 };
  const parts = ranges.map((range) => ({ range, documents: parsePart(file, range, aliased) }));
  return {
    documents: parts.flatMap(({ documents }) => documents ?? []).filter(({ value }) => value !== null),
    broken: parts.flatMap(({ range, documents }) => (documents ? [] : [file.text.slice(range.start, range.end)])),
  };
}

/** Throws on a value that YAML cannot hold. */
export function toYaml(documents: readonly unknown[]): string {
  return documents.map((document) => dump(document, { schema, lineWidth: -1 })).join("---\n");
}

export function splitDocuments(text: string): Range[] {
  // Directives such as `%YAML 1.1` stand before their document's `---`.
  const starts = [0, ...[...text.matchAll(/^(?:%.*[\r\n]+){0,8}---(?=\s|$)/gm)].map(({ index }) => index)];
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }));
}

function parsePart(file: SourceFile, range: Range, aliased: Extent): SourceDocument[] | undefined {
  const text = file.text.slice(range.start, range.end);
  const parse = (): ReturnType<typeof parseEvents> => parseEvents(text, { maxDepth: LIMITS.nesting + 2 });
  let trees: SyntaxNode[] | undefined;
  const buildTrees = (): SyntaxNode[] => (trees ??= buildYamlTrees(file, text, range.start, parse()));
  try {
    const events = parse();
    const excess = text.includes("*") ? findExcessAlias(text, events, aliased) : undefined;
    if (excess) {
      file.error(
        { start: range.start + excess.range.start, end: range.start + excess.range.end },
        excess.code,
        excess.message,
      );
      return undefined;
    }
    const options = { source: text, schema, maxTotalMergeKeys: LIMITS.aliasedValues };
    let values: unknown[];
    try {
      values = constructFromEvents(events, options);
    } catch {
      // If only repeated keys were wrong, building the trees reports each of them.
      values = constructFromEvents(events, { ...options, json: true });
      buildTrees();
    }
    return values.map((value, index) => new SourceDocument(file, value, range, () => buildTrees()[index] ?? range));
  } catch (error) {
    reportSyntax(file, range, error);
    return undefined;
  }
}

/** A value that stands in quotes on one line. */
const QUOTED = /(?<=[:,[-] {0,20})(?:"(?:[^"\\\n]|\\.){0,2000}"|'[^'\n]{0,2000}')/g;

function reportSyntax(file: SourceFile, range: Range, error: unknown): void {
  const { reason, mark } = error instanceof YAMLException ? error : { reason: String(error), mark: undefined };
  const start = Math.min(range.start + (mark?.position ?? 0), range.end);
  const here = { start, end: Math.min(start + 1, range.end) };
  if (reason.includes("maxDepth")) return file.error(here, "too-deep", TOO_DEEP_MESSAGE);

  const lineStart = start === 0 ? 0 : file.text.lastIndexOf("\n", start - 1) + 1;
  const line = /.*/.exec(file.text.slice(lineStart, lineStart + 2000))?.[0] ?? "";
  const searched = reason.includes("complex keys") ? range : { start: lineStart, end: lineStart + line.length };
  const unquoted = file.text.slice(searched.start, searched.end).replace(QUOTED, (text) => '"'.repeat(text.length));
  const bare = /(?<=(?::|^[ \t]*-) {1,20}|[[,] ?)\{\{ *[\w.]+ *\}\}(?:\{\{ *[\w.]+ *\}\}|[^\s,\]}])*/m.exec(unquoted);
  if (bare) {
    const at = searched.start + bare.index;
    const message = `YAML reads a value that starts with \`{{\` as a mapping. Put it in quotes: "${bare[0]}".`;
    return file.error({ start: at, end: at + bare[0].length }, "unquoted-variable", message, `"${bare[0]}"`);
  }
  const fence = findFenceHint(file.text);
  if (fence) return file.error(FILE_START, "yaml-syntax", `This is not valid YAML. ${fence}`);
  // The parser notices it only on a later line.
  const unbroken = /^[ \t-]*[\w-]+:\u00a0/m.exec(file.text.slice(range.start, searched.end));
  if (unbroken) {
    const end = range.start + unbroken.index + unbroken[0].length;
    const message = "This is not valid YAML: a no-break space follows this colon. Use an ordinary space.";
    return file.error({ start: end - 1, end }, "yaml-syntax", message, " ");
  }
  file.error(here, "yaml-syntax", `This is not valid YAML: ${reason}.${hintFor(reason, line)}`);
}

function hintFor(reason: string, line: string): string {
  if (/^ *\t/.test(line)) return " Indent with spaces, not tabs.";
  if (/^ *\u00a0/.test(line)) return " This line is indented with no-break spaces; use ordinary ones.";
  const [, op] = /\bop: +(>=?|!=)/.exec(line) ?? [];
  if (op) return ` Put the op in quotes: "${op}".`;
  if (reason.includes("alias"))
    return " An anchor serves only its own document, and a glob that starts with `*` needs quotes.";
  if (reason.includes("escape")) return " Put text that holds backslashes in single quotes.";
  return /: +[^\s"'[{][^:]*:( |$)/.test(line) ? " Put text that holds `: ` in quotes." : "";
}
