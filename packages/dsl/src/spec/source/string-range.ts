import type { Range } from "../../diagnostic.js";
import type { SyntaxNode } from "./syntax-tree.js";

const BLANK = /[ \t\r\n]/;
const ESCAPE = /\\(?:x(.{2})|u(.{4})|U(.{8})|(.))/sy;

/**
 * Where a part of a string's value stands in the file. Folding and indentation change only white space, so the two
 * are lined up by counting the other characters.
 */
export function rangeInString(text: string, node: SyntaxNode, value: string, within: Range): Range {
  const countBefore = (offset: number): number => value.slice(0, offset).replace(/[ \t\r\n]/g, "").length;
  const first = countBefore(within.start);
  const last = countBefore(within.end);
  const quote = node.style === "single" || node.style === "double" ? 1 : 0;
  let start: number | undefined;
  let end = node.start + quote;
  for (let offset = end, seen = 0; offset < node.end - quote;) {
    const { width, units } = characterAt(text, offset, node.style);
    if (units > 0) {
      if (seen + units > first) start ??= offset;
      if (seen >= last) break;
      seen += units;
      end = offset + width;
    }
    offset += width;
  }
  start ??= end;
  return { start, end: Math.max(start, end) };
}

/** How many characters of the file one character takes, and how many UTF-16 units of non-blank value it gives. */
function characterAt(text: string, offset: number, style: SyntaxNode["style"]): { width: number; units: number } {
  const character = text.charAt(offset);
  if (style === "single" && character === "'") return { width: 2, units: 1 };
  ESCAPE.lastIndex = offset;
  const escape = style === "double" && character === "\\" ? ESCAPE.exec(text) : null;
  if (!escape) return { width: 1, units: BLANK.test(character) ? 0 : 1 };
  const [{ length: width }, x, u, wide, letter] = escape;
  if (letter !== undefined) return { width, units: /[nrt \t\r\n]/.test(letter) ? 0 : 1 };
  const code = parseInt(x ?? u ?? wide ?? "", 16);
  if (code > 0xffff) return { width, units: 2 };
  return { width, units: BLANK.test(String.fromCharCode(code)) ? 0 : 1 };
}
