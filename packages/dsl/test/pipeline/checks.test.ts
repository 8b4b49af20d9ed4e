import { analyzeCheck, compileCheck, types, UnsuitableValue } from "@alidade/dsl";
import { describe, expect, test } from "vitest";
import * as z from "zod";

const grade = (op, value, answer, op_args) => compileCheck({ func: "raw", op, value, op_args })(answer);

test.each([
  ["!=", 1, 2, 1],
  ["approx", 0.3, 0.1 + 0.2, 0.31],
  ["approx", 1, 1.1, 1.11, { absolute: 0.1 }],
  ["approx", -200, -198, "-200", { relative: 0.01 }],
  ["matches", "(?i)^paris\\b", "PARIS, France", "Parisian"],
  ["set_equals", [1, { a: 2 }], [{ a: 2 }, 1, 1], [1]],
  ["subset", ["a", "b"], ["b"], ["b", "c"]],
  ["superset", ["a", "b"], ["b", "c", "a"], ["a"]],
  ["in_order", ["a", "b", "a"], ["a", "x", "b", "a"], ["b", "a", "a"]],
  ["schema", { type: "array", items: { type: "integer" } }, [1, 2n ** 70n], [1.5]],
])("%s %j tells a right answer from a wrong one", async (op, value, right, wrong, args) => {
  expect(await grade(op, value, right, args)).toEqual({ status: "passed", reason: "" });
  expect((await grade(op, value, wrong, args)).status).toBe("failed");
});

test("a pass says what it got and expected when asked to, but never in part", async () => {
  const check = compileCheck({ func: "raw", op: "contain", value: "Paris" }, { describesPasses: true });
  const passed = { status: "passed", reason: "", expected: '"Paris"' };
  expect(await check("In Paris")).toEqual({ ...passed, got: '"In Paris"' });
  expect(await check("In Paris".repeat(100))).toEqual(passed);
});

test("a failure says what it got, what it expected and at which step", async () => {
  expect(await compileCheck({ func: "json -> get(city)", op: "=", value: "Paris" })('{"city": "Lyon"}')).toEqual({
    status: "failed",
    reason: 'Expected "Paris", but `get(city)` gave "Lyon".',
    got: '"Lyon"',
    expected: '"Paris"',
    step: "get(city)",
  });
  expect((await grade("set_equals", [1, 2], [2, 3])).reason).toContain("Missing: [1]. Unexpected: [3].");
});

test.each(["json -> any", "json -> foreach -> any"])("%s needs one value to pass", async (func) => {
  const check = compileCheck({ func, op: ">", value: 2 });
  const verdicts = await Promise.all(["[1, 3]", "[1, 2]", "[]"].map((answer) => check(answer)));
  expect(verdicts.map(({ status }) => status)).toEqual(["passed", "failed", "failed"]);
});

test("`calls` gives the tools that ran, and is never taken for empty when it is missing", async () => {
  const calls = [
    { server: "files", tool: "list", arguments: {}, isError: false, result: "" },
    { server: "files", tool: "read", arguments: { path: "a.txt" }, isError: false, result: "hi" },
  ];
  const read = compileCheck({
    func: 'calls -> where(get(tool) = "read") -> foreach -> get(arguments)',
    op: "=",
    value: { path: "a.txt" },
  });
  expect((await read("", { calls })).status).toBe("passed");
  expect((await read("", { calls: [] })).status).toBe("failed");
  expect((await read("")).status).toBe("errored");
});

describe("extreme answers", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

  test.each([
    ["deep text", "json", nested(200_000)],
    ["a deep value", "raw", JSON.parse(nested(200_000))],
    ["long text", "json", `"${"a".repeat(11_000_000)}"`],
    ["a long integer", "json", "9".repeat(1_000_000)],
    ["many fences", "json", "`~".repeat(10) + "x```".repeat(200_000)],
    ["a wide list", "json -> foreach -> list -> foreach -> collect -> max", JSON.stringify(Array(300_000).fill(2))],
  ])("%s fails with a short reason", async (_, func, answer) => {
    const { status, reason } = await compileCheck({ func, op: "=", value: 1 })(answer);
    expect(status).toBe("failed");
    expect(reason.length).toBeLessThan(600);
  });

  test("the deepest answer allowed is graded", async () => {
    const check = compileCheck({
      func: "json -> unique",
      op: "schema",
      value: { type: "array", items: { anyOf: [{ $ref: "#" }] } },
    });
    expect(await check(nested(500))).toEqual({ status: "passed", reason: "" });
  });

  test.each([
    ["matches", "^(a+)+$"],
    ["matches", "^(?=(a|a)*$)"],
    ["schema", { pattern: "^(a*)*$" }],
  ])("%s %j does not hang (known failure 34)", async (op, value) => {
    expect((await grade(op, value, `${"a".repeat(5000)}!`)).status).toBe("failed");
  });
});

describe("a host's functions and ops", () => {
  const bug = new Error("bug");
  const raise = (error) => () => {
    throw error;
  };
  const withFunction = (run, more) =>
    compileCheck({ func: "mine" }, { functions: [{ name: "mine", run, ...more }] })(1);
  const withOp = (run, more) => compileCheck({ func: "raw", op: "mine" }, { ops: [{ name: "mine", run, ...more }] })(1);

  test.each([withFunction, withOp])("a crash is errored, and an unsuitable value is failed", async (check) => {
    expect(await check(raise(bug))).toMatchObject({ status: "errored", cause: bug });
    expect(await check(raise(new UnsuitableValue("Too small.")))).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("Too small."),
    });
    expect((await check(raise(bug), { input: types.text, actual: types.text })).status).toBe("failed");
    expect((await check(() => undefined)).status).toBe("errored");
  });

  test("they receive typed arguments, parsed operands and the host", async () => {
    const parameters = [{ name: "by", kind: "number" }];
    const functions = [{ name: "scale", parameters, run: (value, by) => value * by }];
    const args = z.object({ offset: z.number().default(1) });
    const ops = [
      { name: "hits", args, run: (actual, context) => ({ passed: actual + context.args.offset === context.target }) },
    ];
    expect(
      (await compileCheck({ func: "scale(1.5)", op: "hits" }, { functions, ops })(2, { host: { target: 4 } })).status,
    ).toBe("passed");
    expect(analyzeCheck({ func: "scale(x)", op: "hits", op_args: { offset: "1" } }, { functions, ops })).toMatchObject([
      { code: "invalid-argument", path: ["func"], within: { start: 6, end: 7 } },
      { code: "invalid-op-args", path: ["op_args", "offset"] },
    ]);
  });

  test("a check with only a warning still runs", async () => {
    const lint = () => [{ severity: "warning", code: "typo", message: "A typo." }];
    expect((await withOp(() => ({ passed: true }), { lint })).status).toBe("passed");
  });
});
