import {
  analyzePipeline,
  compile,
  compilePattern,
  coreFunctions,
  equal,
  hasType,
  inspectPipeline,
  parseJson,
  parsePipeline,
  printPipeline,
  stringifyJson,
} from "@alidade/dsl";
import fc from "fast-check";
import { expect, test } from "vitest";

import { anyPipeline, anyType, seeded, tokenSoup, valuesOf } from "./arbitraries.js";

const withoutRanges = (steps) => stringifyJson(steps).replace(/,"range":\{[^}]*\}/g, "");

test("the parser and the checker never throw, and every range lies in the text", () => {
  fc.assert(
    fc.property(fc.oneof(tokenSoup, fc.string({ unit: "binary" })), (text) => {
      inspectPipeline(text, text.length >> 1);
      const { problems } = analyzePipeline(text);
      if (!problems.length) compile(text);
      return problems.every(({ range }) => range.start >= 0 && range.start <= range.end && range.end <= text.length);
    }),
    seeded(10_000),
  );
});

test("printing and parsing again gives the same steps", () => {
  function roundTrips(text) {
    const parsed = parsePipeline(text);
    if (parsed.problems.length) return false;
    const again = parsePipeline(printPipeline(parsed.steps));
    expect(again.problems).toEqual([]);
    expect(withoutRanges(again.steps)).toBe(withoutRanges(parsed.steps));
    return true;
  }
  fc.assert(fc.property(anyPipeline, roundTrips), seeded(1000));
  fc.assert(
    fc.property(tokenSoup, (text) => void roundTrips(text)),
    seeded(10_000),
  );
});

test("a pipeline that the checker accepts meets no wrong type, and gives the type that was inferred", () => {
  const candidates = [
    ...coreFunctions.map(({ name }) => name).filter((name) => !["json", "calls"].includes(name)),
    ...[
      "get(a)",
      "get(b)",
      "get(c)",
      "[0]",
      "[1:]",
      "default(0)",
      'default("")',
      'join(",")',
      "match(a)",
      "replace(a, b)",
    ],
    ...["where", "any", "all", "count"].flatMap((name) =>
      ["> 1", "raw", "get(a)", "len > 0", 'matches "a"', "get(a) < get(b)", "foreach contain 2"].map(
        (test) => `${name}(${test})`,
      ),
    ),
    ...["map", "sort", "max", "unique"].flatMap((name) =>
      ["get(a)", "len", "lower"].map((inner) => `${name}(${inner})`),
    ),
  ];
  const cases = anyType.chain((input) =>
    fc.tuple(fc.constant(input), valuesOf(input), fc.array(fc.nat(), { minLength: 4, maxLength: 6 })),
  );
  const used = new Set();
  fc.assert(
    fc.property(cases, ([input, value, choices]) => {
      // Each choice appends the next candidate that the checker accepts and whose output it knows.
      let text = "raw";
      for (const choice of choices) {
        const step = [...candidates.slice(choice % candidates.length), ...candidates].find((candidate) => {
          const { problems, output } = analyzePipeline(`${text} -> ${candidate}`, { input });
          return !problems.length && !JSON.stringify(output).includes("unknown");
        });
        if (step) text += ` -> ${step}`;
        used.add(step);
      }
      const { output, many } = analyzePipeline(text, { input });
      try {
        const values = compile(text, { input }).run(value);
        expect(
          values.filter((item) => !hasType(item, output)),
          text,
        ).toEqual([]);
        if (!many) expect(values).toHaveLength(1);
      } catch (error) {
        // What a type cannot rule out.
        if (!/no item|is empty|Expected a (number|match)/.test(error.cause?.message))
          throw new Error(text, { cause: error });
      }
    }),
    seeded(1500),
  );
  expect(used.size).toBeGreaterThan(45);
});

test("JSON round-trips with integers of any size", () => {
  const big = fc.bigInt({ min: 2n ** 53n, max: 10n ** 40n });
  const values = fc.array(
    fc.oneof(
      big,
      big.map((n) => ({ [n]: -n, text: `"${n}\\` })),
      fc.integer(),
      fc.string(),
      fc.double({ min: -1e9, max: 1e9, noNaN: true }),
    ),
  );
  fc.assert(
    fc.property(values, (value) => equal(parseJson(stringifyJson(value, 1)), value)),
    seeded(500),
  );
});

test("patterns find what the platform's engine finds", () => {
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.array(tie("term"), { minLength: 1, maxLength: 3 }).map((terms) => terms.join("")),
    term: fc.oneof(
      { maxDepth: 3 },
      fc
        .tuple(
          fc.constantFrom("a", "b", ".", "[^a]", "\\d", "😀", "\\p{L}"),
          fc.constantFrom("", "*", "+?", "?", "{2}", "{1,2}", "{0,2}?"),
        )
        .map((parts) => parts.join("")),
      fc.constantFrom("^", "$", "\\b"),
      fc
        .tuple(fc.constantFrom("(", "(?:", "(?=", "(?!", "(?<=", "(?<!"), tie("pattern"))
        .map(([open, body]) => `${open}${body})`),
      fc
        .tuple(tie("pattern"), tie("pattern"), fc.constantFrom("", "*", "+"))
        .map(([a, b, times]) => `(a${a}|b${b})${times}`),
    ),
  }));
  const texts = fc.string({ unit: fc.constantFrom(..."aab1 \n"), maxLength: 8 });
  fc.assert(
    fc.property(
      pattern,
      texts,
      (source, text) => compilePattern(source).exec(text)?.[0] === new RegExp(source, "u").exec(text)?.[0],
    ),
    seeded(5000),
  );
});
