import { EmbeddedActionsParser, type IToken } from "chevrotain";

import type { Range } from "../diagnostic.js";
import { parseJson } from "../json.js";
import type { Value } from "../value.js";
import { type ArgumentList, unquote } from "./arguments.js";
import { endOf, nestedTokens, tokens, vocabulary } from "./lexer.js";
import type { Condition, Step, Test } from "./syntax.js";

const { Arrow, Arguments, Open, OpenBracket, CloseBracket, Colon, Comma, Numeral, Quoted, Variable, Name } = tokens;
const { Close, Operator, And, Or, Not, Constant } = nestedTokens;

/** Chevrotain runs each rule once on dummy tokens to learn the grammar; `ACTION` marks what must wait for real ones. */
export class Grammar extends EmbeddedActionsParser {
  constructor() {
    super(vocabulary, { maxLookahead: 1, skipValidations: true });
    this.performSelfAnalysis();
  }

  /** What stands between two arrows: `get(x)`, `[0]` or `get(x)[0][1:]`. */
  readonly segment = this.RULE("segment", (): Step[] => {
    const steps = [
      this.OR<Step>([
        { ALT: () => this.SUBRULE(this.call) },
        { ALT: () => this.SUBRULE(this.brackets) },
        { ALT: () => this.SUBRULE(this.variable) },
      ]),
    ];
    this.MANY(() => steps.push(this.SUBRULE2(this.brackets)));
    return steps;
  });

  private readonly variable = this.RULE("variable", (): Step => {
    const token = this.CONSUME(Variable);
    return { kind: "variable", name: token.image.slice(1).trim(), range: this.since(token) };
  });

  private readonly call = this.RULE("call", (): Step => {
    const name = this.CONSUME(Name);
    const list = this.OPTION(() => this.CONSUME(Arguments).payload as ArgumentList | undefined);
    const nested = this.OPTION2(() => {
      this.CONSUME(Open);
      const isEmpty = this.ACTION(() => this.LA(1).tokenType === Close) === true;
      const condition = this.SUBRULE(this.condition);
      this.CONSUME(Close);
      return isEmpty ? undefined : condition;
    });
    return {
      kind: "call",
      name: name.image,
      args: list?.args ?? [],
      ...(nested && { nested }),
      range: this.since(name),
    };
  });

  private readonly brackets = this.RULE("brackets", (): Step => {
    const open = this.CONSUME(OpenBracket);
    const { from, end } = this.OR<{ from?: number; end: { to?: number } | undefined }>([
      {
        ALT: () => ({ from: Number(this.CONSUME(Numeral).image), end: this.OPTION(() => this.SUBRULE(this.sliceEnd)) }),
      },
      { ALT: () => ({ end: this.SUBRULE2(this.sliceEnd) }) },
    ]);
    this.CONSUME(CloseBracket);
    const range = this.since(open);
    return end ? { kind: "slice", from, to: end.to, range } : { kind: "index", index: from!, range };
  });

  private readonly sliceEnd = this.RULE("sliceEnd", (): { to?: number } => {
    this.CONSUME(Colon);
    return { to: this.OPTION(() => Number(this.CONSUME(Numeral).image)) };
  });

  private readonly pipeline = this.RULE("pipeline", (): Step[] => {
    const segments: Step[][] = [];
    this.AT_LEAST_ONE_SEP({ SEP: Arrow, DEF: () => segments.push(this.SUBRULE(this.segment)) });
    return segments.flat();
  });

  private readonly condition = this.RULE("condition", (): Condition => {
    const alternatives = [[this.SUBRULE(this.test)]];
    this.MANY(() => {
      this.OR([{ ALT: () => this.CONSUME(And) }, { ALT: () => this.CONSUME(Or) && alternatives.push([]) }]);
      alternatives.at(-1)!.push(this.SUBRULE2(this.test));
    });
    return alternatives;
  });

  private readonly test = this.RULE("test", (): Test => {
    const negated = this.OPTION(() => this.CONSUME(Not)) !== undefined;
    const subject = this.OPTION2(() => this.SUBRULE(this.pipeline)) ?? [];
    const comparison = this.OPTION3(() => {
      const op = this.CONSUME(Operator);
      const operand = this.OR<NonNullable<Test["comparison"]>["operand"]>([
        { ALT: () => ({ literal: this.SUBRULE(this.literal) }) },
        { ALT: () => ({ steps: this.SUBRULE2(this.pipeline) }) },
      ]);
      return { op: op.image === "==" ? "=" : op.image, operand, range: this.since(op) };
    });
    return { negated, subject, ...(comparison && { comparison }) };
  });

  private readonly literal = this.RULE("literal", (): Value => {
    const read = (token: IToken): Value => this.ACTION(() => parseJson(token.image));
    return this.OR<Value>([
      { ALT: () => unquote(this.CONSUME(Quoted).image) },
      { ALT: () => read(this.CONSUME(Numeral)) },
      { ALT: () => read(this.CONSUME(Constant)) },
      {
        ALT: () => {
          const items: Value[] = [];
          this.CONSUME(OpenBracket);
          this.MANY_SEP({ SEP: Comma, DEF: () => items.push(this.SUBRULE(this.literal)) });
          this.CONSUME(CloseBracket);
          return items;
        },
      },
    ]);
  });

  private since(first: IToken): Range {
    return this.ACTION(() => ({ start: first.startOffset, end: endOf(this.LA(0)) }));
  }
}
