import { sep } from "node:path";

import { clip } from "@alidade/core/reports";

/** Control characters but tab and line feed, and the marks that reorder the text around them. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out whatever a terminal would obey instead of showing. The spelling is also valid inside a JSON string. */
export function printable(text: string): string {
  return text
    .replace(/\r(?=\n|$)/g, "")
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Printable, on one line, and at most about `length` characters. */
export function oneLine(text: string, length = Infinity): string {
  return printable(clip(text, length).replace(/\s+/g, " ").trim());
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** As a POSIX shell would need it, for a command that the user may paste. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word.replaceAll(sep, "/")) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
