import { createToken, type CustomPatternMatcherFunc, type IToken, Lexer, type TokenType } from "chevrotain";

import { QUOTED, scanArguments } from "./arguments.js";

/** The steps whose parentheses hold a pipeline or a condition. All others hold plain arguments. */
const NESTING_STEPS = /^(where|any|all|count|map|sort|unique|min|max)$/;

const token = (name: string, pattern: RegExp | string, more?: object): TokenType =>
  createToken({ name, pattern, ...more });

const matchArguments: CustomPatternMatcherFunc = (text, offset, earlier) => {
  const name = earlier.at(-1);
  if (text[offset] !== "(" || name?.tokenType !== tokens.Name || NESTING_STEPS.test(name.image)) return null;
  const payload = scanArguments(text, offset, /^get$/i.test(name.image));
  return Object.assign([text.slice(offset, payload.end)] as [string], { payload });
};

const Name = token("Name", /[A-Za-z_](?:[\w.]|-(?!>))*/);
const keyword = (name: string, pattern: RegExp): TokenType => token(name, pattern, { longer_alt: Name });

export const tokens = {
  Blank: token("Blank", /\s+/, { group: Lexer.SKIPPED }),
  Arrow: token("Arrow", "->"),
  Arguments: createToken({ name: "Arguments", pattern: matchArguments, line_breaks: true, start_chars_hint: ["("] }),
  Open: token("Open", "(", { push_mode: "nested" }),
  OpenBracket: token("OpenBracket", "["),
  CloseBracket: token("CloseBracket", "]"),
  Colon: token("Colon", ":"),
  Comma: token("Comma", ","),
  Numeral: token("Numeral", /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/),
  Quoted: token("Quoted", QUOTED),
  Variable: token("Variable", /\$(?:[^-]|-(?!>))*/),
  Name,
  Stray: token("Stray", /[\u0080-\uffff]+|[\s\S]/),
};

/** Words are reserved only between the parentheses of a nesting step. */
export const nestedTokens = {
  Close: token("Close", ")", { pop_mode: true }),
  Operator: keyword("Operator", /[!<>=]?=|[<>]|in_order|in|contain|matches|approx|subset|superset|set_equals/),
  And: keyword("And", /and/),
  Or: keyword("Or", /or/),
  Not: keyword("Not", /not/),
  Constant: keyword("Constant", /true|false|null/),
};

export const vocabulary = [...Object.values(nestedTokens), ...Object.values(tokens)];

let lexer: Lexer | undefined;

/** Every character ends up in some token, so mistakes are all the parser's to report. */
export function tokenize(text: string): IToken[] {
  lexer ??= new Lexer(
    { modes: { top: Object.values(tokens), nested: vocabulary }, defaultMode: "top" },
    { positionTracking: "onlyOffset", skipValidations: true, safeMode: true },
  );
  return lexer.tokenize(text).tokens;
}

export const endOf = ({ startOffset, image }: IToken): number => startOffset + image.length;

/** How a token changes the number of open nesting steps. */
export const depthChange = ({ tokenType }: IToken): number =>
  Number(tokenType === tokens.Open) - Number(tokenType === nestedTokens.Close);
