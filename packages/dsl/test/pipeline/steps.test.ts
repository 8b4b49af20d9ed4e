import {
  compile,
  compileCleanupArgs,
  analyzeCleanupArgs,
  isUnsuitableValue,
  parseJson,
  readJsonAnswer,
} from "@alidade/dsl";
import { describe, expect, test } from "vitest";

const people = [
  { name: "Ada", age: 36, tags: ["x", "y"], active: true },
  { name: "Bo", age: 17, tags: [] },
  { name: "Cy", age: 52, tags: ["y"], active: false },
];

test.each([
  ["[0] -> get(name)", people, ["Ada"]],
  ["[-1] -> get(tags)[0]", people, ["y"]],
  ["[1:] -> foreach -> get(age)", people, [17, 52]],
  ["[:2]", "😀é!", ["😀é"]],
  ["where(get(age) >= 18 and not get(active)) -> map(get(name))", people, [["Cy"]]],
  ['where(get(name) = "Bo" or get(tags) contain "x") -> len', people, [2]],
  ["where(get(name) in [\"Bo\", 'Cy']) -> len", people, [2]],
  ['where(get(tags) -> any = "y") -> len', people, [2]],
  ["where(get(age) > get(tags) -> len) -> len", people, [3]],
  ['foreach -> where(get(name) matches "^[AB]") -> get(age) -> collect -> sum', people, [53]],
  ["foreach -> get(tags) -> foreach -> collect -> unique", people, [["x", "y"]]],
  ["foreach -> collect -> len", [], [0]],
  ["any(get(age) < 18)", people, [true]],
  ["all(> 0)", [], [false]],
  ["count(> 1)", [1, 2, 3], [2]],
  ['sort(get(age)) -> reverse -> map(get(name)) -> join(", ")', people, ["Cy, Ada, Bo"]],
  ["sort", [10, 9, 2n ** 60n], [[9, 10, 2n ** 60n]]],
  ["max(get(age)) -> get(name)", people, ["Cy"]],
  ["min", ["b", "a"], ["a"]],
  ["sum", [9007199254740991, 2], [9007199254740993n]],
  ["unique", [{ a: 1, b: 2 }, { b: 2, a: 1 }, "1", 1], [[{ a: 1, b: 2 }, "1", 1]]],
  ["keys", { b: 1, a: 2 }, [["b", "a"]]],
  ["values -> sum", { b: 1, a: 2.5 }, [3.5]],
  ["get(x) -> default(0)", {}, [0]],
  ['get("a -> b)")', { "a -> b)": 1 }, [1]],
  ["get(01)", { "01": 1, 1: 2 }, [1]],
  ["get(a(b) -> len", { "a(b": [] }, [0]],
  ["json -> get(__proto__) -> get(constructor)", '{"__proto__": {}}', [null]],
  ["trim -> lower -> split", "  Two  Words ", [["two", "words"]]],
  ['split("\\n")[1] -> upper', "a\nb", ["B"]],
  ['replace("$", "$&")', "$5", ["$&5"]],
  ['match("\\b(\\d+) km") -> number', "about 42 km", [42]],
  ["match(\\d{1,2})", "a123", ["12"]],
  ['match("(?i)(a)(B)", 2)', "xAb", ["b"]],
  [
    "foreach -> number",
    ["1,234.5", " -.5", "007", "1e3", "9007199254740993", 2],
    [1234.5, -0.5, 7, 1000, 9007199254740993n, 2],
  ],
  ["foreach -> round(2)", [1.005, -2.675, -0.001, 1e300], [1.01, -2.68, 0, 1e300]],
  ["round(-2) -> abs -> text", -1250, ["1300"]],
])("%s", (text, input, values) => {
  expect(compile(text).run(input)).toEqual(values);
});

test.each([
  ["[3]", [1], "There is no item 3 in [1]."],
  ["max", [], "The list is empty."],
  ["sort", [1, "a"], "Cannot order"],
  ["sum", [1, "2"], "Expected list of number"],
  ["number", "1,5", 'Expected a number, but got "1,5".'],
  ["number", "", "Expected a number"],
  ["match(x)", "abc", "Expected a match of x"],
  ["where(get(a) > 1)", [{}], "but got null"],
  ["foreach -> get(a)", [{}, 3], "Step `get(a)` failed. Expected record, but got 3. (Value 2 of 2.)"],
])("%s fails on %j", (text, input, message) => {
  expect(() => compile(text).run(input)).toThrow(
    expect.objectContaining({ status: "failed", message: expect.stringContaining(message) }),
  );
});

describe("JSON", () => {
  test("long integers are exact, and other numbers and text are untouched", () => {
    expect(
      parseJson('[-9007199254740993, 1000000000000000, 9007199254740993.0, "9007199254740993", 1e-1000000000000000]'),
    ).toEqual([-9007199254740993n, 1e15, 9007199254740992, "9007199254740993", 0]);
    expect(Object.entries(parseJson('{"__proto__": 9007199254740993}'))).toEqual([["__proto__", 9007199254740993n]]);
  });

  test.each([
    'Here:\r\n```json\r\n{"a": "```b```"}\r\n```\r\nDone.',
    'Here: ```json {"a": 1}``` Done.',
    'Here:\n```json\n{"a": 1}```',
    '```JSON{"a": 1}```',
  ])("the one fenced block of %j is read", (text) => {
    expect(readJsonAnswer(text)).toHaveProperty("a");
  });
});

describe("cleanup arguments", () => {
  const call = { arguments: { "repo name": "demo" }, response: { content: [{ text: '{"id": "7"}' }] } };

  test("are taken from the call, at any depth", () => {
    const args = {
      repo: "$repo name",
      deep: [{ page: " $return -> GET(content) -> array(-1) -> get(text) -> json -> get(id)" }],
      n: 1,
      note: "$$5",
    };
    expect(compileCleanupArgs(args)(call)).toEqual({ repo: "demo", deep: [{ page: "7" }], n: 1, note: "$5" });
  });

  test.each(["$owner", "$constructor", "$return -> get(id)", "$return -> get(content) -> array(1)"])(
    "%s stops at what is absent",
    (text) => {
      expect(() => compileCleanupArgs({ text })(call)).toThrow(expect.toSatisfy(isUnsuitableValue));
    },
  );

  test("mistakes have paths", () => {
    expect(analyzeCleanupArgs({ a: ["old-$name"], b: "$return -> jsno", c: "$return -> foreach" })).toMatchObject([
      { code: "invalid-cleanup-argument", path: ["a", 0] },
      { code: "unknown-function", path: ["b"], within: { start: 11, end: 15 }, suggestion: "json" },
      { code: "invalid-cleanup-argument", path: ["c"] },
    ]);
  });
});
