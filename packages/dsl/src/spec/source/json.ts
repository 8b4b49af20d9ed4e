import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

import type { Range } from "../../diagnostic.js";
import { parseJson } from "../../index.js";
import { LIMITS, TOO_DEEP_MESSAGE } from "./limits.js";
import type { SourceFile } from "./source-file.js";
import { addEntry, findFenceHint, SourceDocument, type SyntaxNode } from "./syntax-tree.js";

const SYNTAX_MESSAGES: Record<string, string> = {
  InvalidSymbol: "Text and keys go in straight double quotes, and the only bare words are true, false and null.",
  PropertyNameExpected: "A key in double quotes must come here.",
  ValueExpected: "A value must come here.",
  ColonExpected: "A `:` must come here.",
  CommaExpected: "A `,` is missing before this.",
  CloseBraceExpected: "A `}` is missing.",
  CloseBracketExpected: "A `]` is missing.",
  EndOfFileExpected: "There is more after the end of the value. A file with one task on each line ends in `.jsonl`.",
  InvalidCommentToken: "JSON has no comments.",
  UnexpectedEndOfString: "This text has no closing quote on its line. Write a line break as `\\n`.",
  InvalidEscapeCharacter: "This text has an unknown escape. Write a backslash as `\\\\`.",
  InvalidUnicode: "`\\u` takes four hexadecimal digits. Write a backslash as `\\\\`.",
  InvalidCharacter: "This text holds a control character. Write a tab as `\\t`.",
};

/** A file of JSON, or a part of one. Reports why, when it is not JSON. */
export function parseJsonDocument(
  file: SourceFile,
  range: Range = { start: 0, end: file.text.length },
  text = file.text.slice(range.start, range.end),
): SourceDocument | undefined {
  const { keyCount, tooDeepAt } = survey(text);
  if (tooDeepAt !== undefined) {
    file.error({ start: range.start + tooDeepAt, end: range.start + tooDeepAt + 1 }, "too-deep", TOO_DEEP_MESSAGE);
    return undefined;
  }
  let value: unknown;
  try {
    value = parseJson(text);
  } catch {
    reportSyntax(file, text, range.start);
    return undefined;
  }
  const buildTree = (): SyntaxNode => toSyntaxNode(file, parseTree(text), range.start);
  // Building the tree reports the keys that the parser overwrote.
  if (countKeys(value) !== keyCount) buildTree();
  return new SourceDocument(file, value, range, buildTree);
}

/** JSON as editors write their settings, with comments and trailing commas. */
export function parseJsonWithComments(file: SourceFile): SourceDocument | undefined {
  const blankUnlessText = (match: string): string => (match.startsWith('"') ? match : match.replace(/./g, " "));
  const text = file.text
    .replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, blankUnlessText)
    .replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|,(?=\s*[\]}])/g, blankUnlessText);
  return parseJsonDocument(file, { start: 0, end: text.length }, text);
}

/** One line at a time, so that reading stops when the workspace is full. */
export function* parseJsonLines(file: SourceFile): Generator<SourceDocument> {
  const indented = /^\s*[[{](?=[ \t]*[\r\n])/.exec(file.text)?.[0].length;
  if (indented) {
    const message = "JSON Lines holds one whole task on each line. Give a file of indented JSON the ending `.json`.";
    file.error({ start: indented - 1, end: indented }, "json-syntax", message);
    return;
  }
  for (const { 0: line, index } of file.text.matchAll(/\S[^\r\n]*/g)) {
    if (file.workspace.isFull) break;
    const document = parseJsonDocument(file, { start: index, end: index + line.trimEnd().length });
    if (document) yield document;
  }
}

/** One quick pass over the structure, so that no recursive parser meets deep input. */
function survey(text: string): { keyCount: number; tooDeepAt?: number } {
  let depth = 0;
  let keyCount = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const character = text[offset];
    if (character === '"') offset = closingQuote(text, offset);
    else if (character === ":") keyCount++;
    else if (character === "}" || character === "]") depth = Math.max(0, depth - 1);
    else if ((character === "{" || character === "[") && ++depth > LIMITS.nesting)
      return { keyCount, tooDeepAt: offset };
  }
  return { keyCount };
}

function closingQuote(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const children: unknown[] = Object.values(value);
  return children.reduce<number>((sum, child) => sum + countKeys(child), Array.isArray(value) ? 0 : children.length);
}

/** Only the first error is reported: the ones after it mostly follow from it. */
function reportSyntax(file: SourceFile, text: string, base: number): void {
  const errors: ParseError[] = [];
  try {
    parseTree(text, errors, { disallowComments: true });
  } catch {
    // Brackets behind an unclosed quote escape the survey, and can overflow the stack after the first error.
  }
  const { offset = 0, length = 0, error } = errors[0] ?? {};
  const before = text.slice(0, offset).trimEnd();
  if (before.endsWith(",") && /[\]}]/.test(text.charAt(offset))) {
    const end = base + before.length;
    file.error({ start: end - 1, end }, "json-syntax", "This is not valid JSON. Remove the trailing comma.", "");
    return;
  }
  const known = findFenceHint(text) ?? SYNTAX_MESSAGES[error ? printParseErrorCode(error) : ""];
  const cause = text.trim() === "" ? "The file is empty." : known;
  const start = base + (offset < text.length ? offset : before.length);
  file.error({ start, end: start + length }, "json-syntax", `This is not valid JSON. ${cause ?? ""}`.trim());
}

function toSyntaxNode(file: SourceFile, node: Node | undefined, base: number): SyntaxNode {
  const start = base + (node?.offset ?? 0);
  const range = { start, end: start + (node?.length ?? 0) };
  if (!node?.children) return { ...range, style: node?.type === "string" ? "double" : "plain" };
  const collection: SyntaxNode = { ...range, entries: new Map() };
  node.children.forEach((child, index) => {
    if (node.type === "array") {
      collection.entries?.set(index, { node: toSyntaxNode(file, child, base) });
    } else {
      const [key, value] = child.children ?? [];
      addEntry(file, collection, String(key?.value), toSyntaxNode(file, key, base), toSyntaxNode(file, value, base));
    }
  });
  return collection;
}
