import { getLocation, parse } from "jsonc-parser";

import type { ValuePath } from "../../diagnostic.js";
import { formatOf, type SourceFile } from "../source/source-file.js";
import { Workspace } from "../source/workspace.js";
import { parseYaml, splitDocuments } from "../source/yaml.js";

/** A place in a document that may be half typed. */
export interface DocumentCursor {
  /** As much of the document as could be read. */
  root: unknown;
  /** The way to the value at the cursor, or to the mapping whose key is there. */
  path: ValuePath;
  /** A YAML word with no colon may yet become either. */
  role: "key" | "value" | "either";
  /** The key's or value's text on each side of the cursor. */
  before: string;
  after: string;
  isQuoted: boolean;
  isJson: boolean;
}

/** A private-use character. It stands at the cursor while YAML is parsed, and is then looked for. */
const MARK = "\uE000";

export function cursorAt(file: SourceFile, offset: number): DocumentCursor | undefined {
  const format = formatOf(file.path);
  if (format === "json") return jsonCursor(file.text, offset);
  if (format !== "json-lines") return yamlCursor(file, offset);
  const { start, end } = lineAround(file.text, offset);
  return jsonCursor(file.text.slice(start, end), offset - start);
}

function lineAround(text: string, offset: number): { start: number; end: number } {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  return { start, end: offset + text.slice(offset).search(/[\r\n]|$/) };
}

function jsonCursor(text: string, offset: number): DocumentCursor | undefined {
  const { path, isAtPropertyKey, previousNode: node } = getLocation(text, offset);
  const written = node ? text.slice(node.offset, offset) : "";
  if (/^"(?:[^"\\]|\\.)*"/.test(written)) return undefined;
  const isQuoted = written.startsWith('"');
  const before = isQuoted ? String(parse(`${written}"`) ?? "") : /\w*$/.exec(written)![0];
  return {
    root: parse(text),
    path: isAtPropertyKey ? path.slice(0, -1) : path,
    role: isAtPropertyKey ? "key" : "value",
    before,
    after: String(node?.value ?? "").slice(before.length),
    isQuoted,
    isJson: true,
  };
}

/** Mends the cursor's document in ever more drastic ways, until it parses. */
function yamlCursor({ text, path, workspace }: SourceFile, offset: number): DocumentCursor | undefined {
  const document = splitDocuments(text).findLast(({ start }) => start <= offset)!;
  const line = lineAround(text, offset);
  const head = text.slice(document.start, offset) + MARK;
  const [left, right] = [text.slice(line.start, offset), text.slice(offset, line.end)];
  const tail = text.slice(line.end, document.end);
  const isLoneWord = /^ *(- +)*(\w[\w.-]*)?$/.test(left) && /^[\w.-]* *$/.test(right);
  const ending = isLoneWord ? `${right}:` : right;
  const mended = [head + ending + tail, head + right + tail, head + closersOf(left) + tail, head + ending];

  for (const attempt of [...mended, head + closersOf(head)]) {
    const root = parseYaml(new Workspace(workspace.host).add(path, attempt)).documents[0]?.value;
    const found = findMark(root, []);
    if (!found) continue;
    const [before = "", after = ""] = found.text.split(MARK);
    const role = !found.isKey ? "value" : isLoneWord && found.isAlone ? "either" : "key";
    const isQuoted = /["']/.test(text.charAt(offset - before.length - 1));
    return { root, path: found.path, role, before, after, isQuoted, isJson: false };
  }
  return undefined;
}

/** What would close the quote and the brackets that are open at the end of some YAML. */
function closersOf(text: string): string {
  const open: string[] = [];
  const token = /(?<=^|[\s[{,:])(?:"(?:[^"\\\n]|\\.)*("?)|'(?:[^'\n]|'')*('?)|[[{]+)|[\]}]/g;
  for (const { 0: found, 1: double, 2: single, index } of text.matchAll(token)) {
    const isUnclosed = (double ?? single) === "" && index + found.length === text.length;
    if (isUnclosed) open.push(found.charAt(0));
    else if (/^[[{]/.test(found)) for (const bracket of found) open.push(bracket === "[" ? "]" : "}");
    else if (found === open.at(-1)) open.pop();
  }
  return open.reverse().join("");
}

interface Mark {
  path: ValuePath;
  text: string;
  isKey: boolean;
  /** It is its mapping's only key. */
  isAlone?: boolean;
}

function findMark(value: unknown, path: ValuePath): Mark | undefined {
  if (typeof value === "string") return value.includes(MARK) ? { path, text: value, isKey: false } : undefined;
  if (typeof value !== "object" || value === null) return undefined;
  const entries = Object.entries(value);
  for (const [key, item] of entries) {
    if (key.includes(MARK)) return { path, text: key, isKey: true, isAlone: entries.length === 1 };
    const found = findMark(item, [...path, Array.isArray(value) ? Number(key) : key]);
    if (found) return found;
  }
  return undefined;
}
