import type { Diagnostic, Location, Range } from "./diagnostic.js";

const LINE_END = /\r\n?|\n/g;
const FRAME_WIDTH = 120;

/** Turns offsets into lines and columns. The text is indexed at the first call. */
export function createLocator(file: string, text: string): (range: Range) => Location {
  let lineStarts: number[] | undefined;
  function place(offset: number): [line: number, column: number] {
    lineStarts ??= [0, ...Array.from(text.matchAll(LINE_END), (end) => end.index + end[0].length)];
    let [low, high] = [0, lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (lineStarts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return [low + 1, offset - lineStarts[low]! + 1];
  }
  return ({ start, end }) => {
    const [line, column] = place(start);
    const [endLine, endColumn] = place(end);
    return { file, line, column, endLine, endColumn };
  };
}

/** Blanks as wide as `text` is in a terminal, where tabs stay tabs and East Asian characters take two cells. */
function blank(text: string): string {
  return text.replace(/[\u2e80-\ud7a3\uff01-\uff60]/g, "  ").replace(/[^\t]/g, " ");
}

/** One line that editors can follow and, given the file's text, a code frame under it. */
export function formatDiagnostic(diagnostic: Diagnostic, text?: string): string {
  const { file, line, column, endLine, endColumn, severity, code, message } = diagnostic;
  const heading = `${file}:${line}:${column}: ${severity}: ${message} [${code}]`;
  const source = text?.split(LINE_END, line)[line - 1];
  if (source === undefined) return heading;
  const from = column > FRAME_WIDTH - 20 ? column - FRAME_WIDTH / 2 : 0;
  const shown = source.slice(from, from + FRAME_WIDTH).replace(/[^\P{Cc}\t]/gu, " ");
  const start = column - 1 - from;
  const marked = blank(shown.slice(start, endLine === line ? endColumn - 1 - from : undefined));
  const gutter = `  ${line}`;
  return `${heading}\n${gutter} | ${shown}\n${blank(gutter)} | ${blank(shown.slice(0, start))}${"^".repeat(marked.length || 1)}`;
}
