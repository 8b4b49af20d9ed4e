import type { Argument } from "./syntax.js";

export const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'/;
const QUOTED_ARGUMENT = new RegExp(`\\s*(${QUOTED.source})\\s*(?=[,)])`, "y");
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Other backslashes stay, so that a pattern such as "\d+\b" needs no doubling. */
export function unquote(token: string): string {
  return token
    .slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|([nrt"'\\]))/g, (_, code: string | undefined, letter: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
    );
}

export interface ArgumentList {
  args: Argument[];
  closed: boolean;
  end: number;
}

/** Where bare text ends: at an arrow, or at a closing parenthesis or comma that is outside its own brackets. */
function endOfBareText(text: string, start: number, isKey: boolean): number {
  const [opening, closing] = isKey ? ["(", ")"] : ["([{", ")]}"];
  let depth = 0;
  let lastParenthesis: number | undefined;
  let index = start;
  for (; index < text.length && !text.startsWith("->", index); index++) {
    const character = text[index]!;
    if (depth === 0 && (character === ")" || (character === "," && !isKey))) return index;
    if (character === ")") lastParenthesis = index;
    if (character === "\\" && !isKey) index++;
    else if (opening.includes(character)) depth++;
    else if (closing.includes(character) && depth > 0) depth--;
  }
  // The text has a bracket that it never closes, as the key in `get(a(b)` does.
  return lastParenthesis ?? Math.min(index, text.length);
}

/** Reads from an opening parenthesis. A key is one argument, commas and all. */
export function scanArguments(text: string, open: number, isKey: boolean): ArgumentList {
  const args: Argument[] = [];
  let end = open;
  do {
    const from = end + 1;
    QUOTED_ARGUMENT.lastIndex = from;
    const quoted = QUOTED_ARGUMENT.test(text);
    end = quoted ? QUOTED_ARGUMENT.lastIndex : endOfBareText(text, from, isKey);
    const token = text.slice(from, end).trim();
    const start = text.indexOf(token, from);
    args.push({ text: quoted ? unquote(token) : token, quoted, range: { start, end: start + token.length } });
  } while (text[end] === ",");
  const closed = text[end] === ")";
  const isEmpty = !isKey && !text.slice(open + 1, end).trim();
  return { args: isEmpty ? [] : args, closed, end: closed ? end + 1 : end };
}
