import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

import type { Screen } from "./output.js";
import { indent } from "./text.js";

const NARROWEST_TEXT = 20;

export interface TableOptions {
  header?: readonly string[];
  /** The columns, from 0, that hold numbers. */
  alignRight?: readonly number[];
}

/** One line per row, after the header's. Cells may be coloured. */
export function table(
  rows: readonly (readonly string[])[],
  { paint }: Screen,
  { header, alignRight = [] }: TableOptions = {},
): string[] {
  const allRows = header ? [header.map((title) => title && paint.dim(title)), ...rows] : rows;
  const widths: number[] = [];
  for (const row of allRows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))));
  }
  const align = (cell: string, column: number): string => {
    const padding = " ".repeat((widths[column] ?? 0) - stringWidth(cell));
    return alignRight.includes(column) ? padding + cell : cell + padding;
  };
  return allRows.map((row) => row.map(align).join("  ").trimEnd());
}

/** Indents `text` and breaks its lines to fit the screen. */
export function paragraph(text: string, { width }: Screen, spaces = 0): string {
  const room = Math.max(width - spaces, NARROWEST_TEXT);
  const fit = (line: string): string => (stringWidth(line) > room ? wrapAnsi(line, room, { hard: true }) : line);
  return indent(width === Infinity ? text : text.split("\n").map(fit).join("\n"), spaces);
}

/** Labels in one column, and beside each its text, which may take several lines. */
export function labelled(entries: readonly (readonly [string, string])[], screen: Screen): string {
  const spaces = Math.max(...entries.map(([label]) => label.length)) + 2;
  return entries
    .map(([label, text]) => screen.paint.bold(label.padEnd(spaces)) + paragraph(text, screen, spaces).slice(spaces))
    .join("\n");
}

/** Joins the blocks that are not empty, with a blank line between them. */
export function sections(...blocks: (string | readonly string[] | false | undefined)[]): string {
  return blocks
    .map((block) => (typeof block === "object" ? block.join("\n") : block))
    .filter(Boolean)
    .join("\n\n");
}
