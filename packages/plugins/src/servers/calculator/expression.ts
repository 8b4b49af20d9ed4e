import { CONSTANTS, FUNCTIONS } from "./functions.js";
import { bounded, format, type Numeric, operate, type Operator } from "./numbers.js";

const MAX_LENGTH = 5000;
const MAX_DEPTH = 100;
/** Each call on integers of the greatest size takes some milliseconds. */
const MAX_CALLS = 200;

const DIGITS = String.raw`\d+(?:_\d+)*`;
const TOKEN = new RegExp(
  String.raw`0x[\da-f]+|0o[0-7]+|0b[01]+|(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?\d+)?|(?:math\.)?[a-z_]\w*|\*\*|//|\S`,
  "giu",
);
const SPELLINGS = new Map([
  ["^", "**"],
  ["×", "*"],
  ["÷", "/"],
  ["−", "-"],
  ["π", "pi"],
]);

/** Evaluates Python-style arithmetic and writes the result as Python would. A mistake throws a plain error. */
export function calculate(expression: string): string {
  if (expression.length > MAX_LENGTH) throw new Error(`The expression is longer than ${MAX_LENGTH} characters.`);
  const tokens = (expression.match(TOKEN) ?? []).map((token) => SPELLINGS.get(token) ?? token.replace(/^math\./, ""));
  return format(new Evaluator(tokens).whole());
}

/** Recursive descent, one method for each level of precedence, evaluating as it reads. */
class Evaluator {
  private position = 0;
  private depth = 0;
  private calls = 0;

  constructor(private readonly tokens: string[]) {}

  whole(): Numeric {
    const value = this.sum();
    if (this.position < this.tokens.length) throw this.unexpected();
    return value;
  }

  private sum(): Numeric {
    return this.chain(["+", "-"], () => this.chain(["*", "/", "//", "%"], () => this.signed()));
  }

  private chain(operators: Operator[], operand: () => Numeric): Numeric {
    let value = operand();
    for (let operator; (operator = operators.find((symbol) => this.take(symbol)));) {
      value = operate(operator, value, operand());
    }
    return value;
  }

  /** A power binds tighter than a sign on its left, and takes one on its right: `-2 ** -1` is -0.5. */
  private signed(): Numeric {
    if (++this.depth > MAX_DEPTH) throw new Error(`The expression nests more than ${MAX_DEPTH} deep.`);
    let value: Numeric;
    if (this.take("-")) value = -this.signed();
    else if (this.take("+")) value = this.signed();
    else {
      value = this.atom();
      if (this.take("**")) value = operate("**", value, this.signed());
    }
    this.depth--;
    return value;
  }

  private atom(): Numeric {
    if (this.take("(")) {
      const value = this.sum();
      if (!this.take(")")) throw this.unexpected();
      return value;
    }
    const token = this.tokens[this.position] ?? "";
    if (!/^(\w|\.\d)/.test(token)) throw this.unexpected();
    this.position++;
    if (/^[\d.]/.test(token)) {
      const digits = token.replaceAll("_", "");
      return /^(\d+$|0[xob])/i.test(digits) ? bounded(BigInt(digits)) : Number(digits);
    }
    if (this.take("(")) return this.call(token);
    const constant = CONSTANTS.get(token);
    if (constant !== undefined) return constant;
    throw new Error(`Unknown name "${token}". The constants are ${[...CONSTANTS.keys()].join(", ")}.`);
  }

  private call(name: string): Numeric {
    const target = FUNCTIONS.get(name);
    if (!target) throw new Error(`Unknown function "${name}". There are ${[...FUNCTIONS.keys()].sort().join(", ")}.`);
    // A list may stand for the arguments, as in `sum([1, 2])`.
    const isList = target.arity[1] === Infinity && this.take("[");
    const args = this.listUntil(isList ? "]" : ")");
    if (isList && !this.take(")")) throw this.unexpected();
    const [fewest, most] = target.arity;
    if (args.length < fewest || args.length > most) throw new Error(`${name} cannot take ${args.length} arguments.`);
    if (++this.calls > MAX_CALLS) throw new Error(`The expression calls more than ${MAX_CALLS} functions.`);
    return target.run(args, name);
  }

  private listUntil(end: string): Numeric[] {
    const values: Numeric[] = [];
    while (!this.take(end)) {
      values.push(this.sum());
      if (!this.take(",") && this.tokens[this.position] !== end) throw this.unexpected();
    }
    return values;
  }

  private take(symbol: string): boolean {
    const isNext = this.tokens[this.position] === symbol;
    if (isNext) this.position++;
    return isNext;
  }

  private unexpected(): Error {
    const token = this.tokens[this.position];
    if (token === undefined) return new Error("The expression ends too early.");
    return new Error(`Unexpected "${token}".${token === "," ? " Write numbers without thousands separators." : ""}`);
  }
}
