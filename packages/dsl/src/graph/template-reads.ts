import type { Range } from "../diagnostic.js";

/** A name that an edge reads, and where its source has it. */
export interface Read {
  name: string;
  range: Range;
  /** The fields that follow it, as in `plan.steps`. */
  fields: { name: string; range: Range }[];
}

/** A comment, a raw block, or the start of a tag. */
const OPENING = /\{#.*?(?:#\}|$)|\{%[-+]?\s*raw\s*[-+]?%\}.*?(?:\{%[-+]?\s*endraw\s*[-+]?%\}|$)|(\{[{%])[-+]?/gs;
const CLOSING = /\s*[-+]?[%}]\}/y;
const TOKEN = /\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d\w*|[\p{L}_][\p{L}\p{N}_]*|[=!<>]=|\S)/suy;
const NAME = /^[\p{L}_]/u;

const WORDS = new Set(
  "and or not in is if else true false none True False None loop recursive range dict namespace caller".split(" "),
);
/** Statements whose names last until their `end…`. */
const SCOPED = new Set(["for", "with", "macro"]);

interface Token {
  text: string;
  range: Range;
}

interface Tag {
  isStatement: boolean;
  tokens: Token[];
  range: Range;
}

/** Whether a template reads `name` as something of Jinja's own. */
export function isTemplateWord(name: string): boolean {
  return WORDS.has(name);
}

/** The expression of a template that is nothing but one `{{ expression }}`. */
export function loneExpression(source: string): string | undefined {
  const [tag] = tagsOf(source);
  if (!tag || tag.isStatement || source.slice(tag.range.start, tag.range.end) !== source.trim()) return undefined;
  return tag.tokens[0] && source.slice(tag.tokens[0].range.start, tag.tokens.at(-1)?.range.end);
}

/** The names that a Jinja template takes from outside. */
export function templateReads(source: string): Read[] {
  const reads: Read[] = [];
  const scopes: string[][] = [[]];
  const collect = (tokens: Token[]): void => {
    reads.push(...readsOf(tokens).filter(({ name }) => !scopes.some((names) => names.includes(name))));
  };
  for (const { isStatement, tokens } of tagsOf(source)) {
    const keyword = isStatement ? (tokens.shift()?.text ?? "") : "";
    const { before, bound, after } = splitStatement(keyword, tokens);
    collect(before);
    if (SCOPED.has(keyword)) scopes.push([]);
    else if (SCOPED.has(keyword.replace(/^end/, "")) && scopes.length > 1) scopes.pop();
    scopes.at(-1)?.push(...bound.map(({ text }) => text));
    if (keyword === "macro") scopes[0]?.push(bound[0]?.text ?? "");
    collect(after);
  }
  return reads;
}

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

/** Stops at a tag that is never closed, which the template engine reports. */
function* tagsOf(source: string): Generator<Tag> {
  let at = 0;
  for (let opening; (opening = matchAt(OPENING, source, at));) {
    at = OPENING.lastIndex;
    if (!opening[1]) continue;
    const tokens: Token[] = [];
    // Inside a dict, `}}` closes the dict and not the tag.
    for (let depth = 0; depth > 0 || !matchAt(CLOSING, source, at);) {
      const text = matchAt(TOKEN, source, at)?.[1];
      if (text === undefined) return;
      at = TOKEN.lastIndex;
      tokens.push({ text, range: { start: at - text.length, end: at } });
      depth += Number(text === "{") - Number(text === "}");
    }
    at = CLOSING.lastIndex;
    yield { isStatement: opening[1] === "{%", tokens, range: { start: opening.index, end: at } };
  }
}

/** Parts a statement into the names that it binds, and what it reads before and after they are bound. */
function splitStatement(keyword: string, tokens: Token[]): Record<"before" | "bound" | "after", Token[]> {
  const find = (text: string): number => {
    const index = tokens.findIndex((token) => token.text === text);
    return index < 0 ? tokens.length : index;
  };
  switch (keyword) {
    case "for":
      return {
        before: tokens.slice(find("in"), find("if")),
        bound: tokens.slice(0, find("in")),
        after: tokens.slice(find("if")),
      };
    case "set":
      return { before: tokens.slice(find("=")), bound: tokens.slice(0, find("=")), after: [] };
    case "with":
      return { before: tokens, bound: tokens.filter((_, index) => tokens[index + 1]?.text === "="), after: [] };
    case "macro":
      return { before: [], bound: tokens, after: [] };
    default:
      return { before: tokens.slice(keyword === "filter" ? 1 : 0), bound: [], after: [] };
  }
}

function readsOf(tokens: Token[]): Read[] {
  const textAt = (index: number): string => tokens[index]?.text ?? "";
  return tokens.flatMap(({ text: name, range }, index) => {
    const isTest = textAt(index - 1) === "is" || (textAt(index - 1) === "not" && textAt(index - 2) === "is");
    const isFieldOrFilter = [".", "|"].includes(textAt(index - 1));
    if (!NAME.test(name) || WORDS.has(name) || isTest || isFieldOrFilter || textAt(index + 1) === "=") return [];
    const fields: Read["fields"] = [];
    for (let next = index + 2; textAt(next - 1) === "." && textAt(next + 1) !== "("; next += 2) {
      const field = tokens[next];
      if (!field || !NAME.test(field.text)) break;
      fields.push({ name: field.text, range: field.range });
    }
    return [{ name, range, fields }];
  });
}
