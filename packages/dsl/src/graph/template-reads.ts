import type { Range } from "../diagnostic.js";

/** A name that an edge reads, and where its source has it. */
export interface Read {
  name: string;
  range: Range;
  /** The fields that follow it, as in `plan.steps`. */
  fields: { name: string; range: Range }[];
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const TAG = new RegExp(
  [
    String.raw`\{#.*?#\}`,
    String.raw`\{%[-+]?\s*raw\s*[-+]?%\}.*?\{%[-+]?\s*endraw\s*[-+]?%\}`,
    String.raw`\{\{(?<expression>(?:${STRING}|[^"'])*?)\}\}`,
    String.raw`\{%[-+]?\s*(?<keyword>\w+)(?<rest>(?:${STRING}|[^"'])*?)%\}`,
  ].join("|"),
  "dgs",
);
const TOKEN = new RegExp(String.raw`${STRING}|\d\w*|[\p{L}_][\p{L}\p{N}_]*|[=!<>]=|\S`, "gsu");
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

/** Whether a template reads `name` as something of Jinja's own. */
export function isTemplateWord(name: string): boolean {
  return WORDS.has(name);
}

/** The expression of a template that is nothing but one `{{ expression }}`. */
export function loneExpression(source: string): string | undefined {
  const [first] = source.matchAll(TAG);
  return first?.[0] === source.trim() ? first.groups?.expression?.replace(/^-|-$/g, "").trim() : undefined;
}

/** The names that a Jinja template takes from outside. */
export function templateReads(source: string): Read[] {
  const reads: Read[] = [];
  const scopes: string[][] = [[]];
  const collect = (tokens: Token[]): void => {
    reads.push(...readsOf(tokens).filter(({ name }) => !scopes.some((names) => names.includes(name))));
  };
  for (const match of source.matchAll(TAG)) {
    const code = match.indices?.groups?.expression ?? match.indices?.groups?.rest;
    if (!code) continue;
    const keyword = match.groups?.keyword ?? "";
    const { before, bound, after } = splitStatement(keyword, tokenize(source, ...code));
    collect(before);
    if (SCOPED.has(keyword)) scopes.push([]);
    else if (SCOPED.has(keyword.replace(/^end/, "")) && scopes.length > 1) scopes.pop();
    scopes.at(-1)?.push(...bound.map(({ text }) => text));
    if (keyword === "macro") scopes[0]?.push(bound[0]?.text ?? "");
    collect(after);
  }
  return reads;
}

function tokenize(source: string, start: number, end: number): Token[] {
  return [...source.slice(start, end).matchAll(TOKEN)].map(({ 0: text, index }) => ({
    text,
    range: { start: start + index, end: start + index + text.length },
  }));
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
