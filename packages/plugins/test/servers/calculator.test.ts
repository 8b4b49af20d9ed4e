import { execFileSync } from "node:child_process";

import fc from "fast-check";
import { expect, test } from "vitest";

import { calculate } from "../../src/servers/calculator/expression.js";

const PYTHON = `
import json, sys
from math import *
def run(source):
    try: return str(eval(source))
    except (ArithmeticError, ValueError, TypeError): return "error"
print(json.dumps([run(source) for source in json.load(sys.stdin)]))`;

function expectSameAsPython(expressions) {
  const expected = JSON.parse(execFileSync("python3", ["-c", PYTHON], { input: JSON.stringify(expressions) }));
  const attempt = (expression) => {
    try {
      return calculate(expression);
    } catch {
      return "error";
    }
  };
  expect(expressions.map((source) => [source, attempt(source)])).toEqual(
    expressions.map((source, at) => [source, expected[at]]),
  );
}

test("operators, functions and printing agree with Python", () => {
  const expressions = `2**100; -2**2; 2**-1; 2**3**2; 7/2; 6/3; -7//2; -7%3; 7%-3; 7.5//2; 0.1+0.2; 1e16; 1e15; 1e-5; 10**-5;
    1_000*3; 0xff+0b11; .5+1.; -0.0; 10**400/10**399; 10**400*1.0; 1/0; 1%0; 0**-1; 0**0; (-1)**(10**30+1); 2.0**1024; sqrt(16);
    sqrt(2); sqrt(-1); log(0); log(8,2); log10(1000); log2(2**2000); factorial(25); factorial(0); factorial(-1); comb(52,5);
    comb(10**20,2); comb(3,5); perm(10,3); gcd(12,-18); lcm(4,6,10); lcm(0,3); isqrt(10**40-1); isqrt(0); floor(-2.5); ceil(2.1);
    trunc(-2.7); floor(1e22); round(2.5); round(-3.5); round(2.675,2); round(1250,-2); round(1234.5,-2); abs(-3); abs(-3.0);
    min(3,1.5); max([1,2]); sum([1,2,3]); fsum([0.1,0.2,0.3]); prod([2,3.0]); pow(2,10); hypot(3,4); degrees(pi); cos(0); e;
    inf-inf; exp(1000); fmod(-7,3); copysign(2,-0.0); int(2.9); float(3); sqrt(); 1000*1.05**2`;
  expectSameAsPython(expressions.split(";").map((expression) => expression.trim()));
});

test("random arithmetic agrees with Python", () => {
  const number = fc.oneof(
    fc.nat(20).map(String),
    fc.bigInt(0n, 10n ** 40n).map(String),
    fc.nat(1e6).map((cents) => (cents / 100).toFixed(2)),
  );
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      number,
      fc
        .tuple(tie("expression"), fc.constantFrom("+", "-", "*", "/", "//", "%"), tie("expression"))
        .map((parts) => parts.join(" ")),
      tie("expression").map((inner) => `-(${inner})`),
    ),
  }));
  expectSameAsPython(fc.sample(expression, { seed: 1, numRuns: 3000 }));
});

test("it takes the spellings that models use", () => {
  expect(["2^10", "6×7", "9÷2", "math.sqrt(9)", "5 − 2"].map(calculate)).toEqual(["1024", "42", "4.5", "3.0", "3"]);
});

test.each([
  ["9**9**9", "more than 4300 digits"],
  ["factorial(10**100)", "more than 4300 digits"],
  ["comb(10**100, 10**50)", "more than 4300 digits"],
  ["round(1.5, 10**9)", "more than 4300 digits"],
  ["(".repeat(200), "nests more than"],
  ["1+".repeat(3000), "longer than"],
  ["constructor(1)", "Unknown function"],
  ["x + 1", 'Unknown name "x"'],
  ["1,000 + 1", "thousands separators"],
  ["2 3", 'Unexpected "3"'],
  ["(-8) ** 0.5", "no finite, real result"],
  ["", "ends too early"],
])("%.20s is refused", (expression, reason) => {
  expect(() => calculate(expression)).toThrow(reason);
});
