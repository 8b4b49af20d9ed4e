import {
  analyze,
  analyzeCheck,
  analyzePipeline,
  closest,
  compile,
  formatDiagnostic,
  formatType,
  inspectPipeline,
  typeOfSample,
  typeOfSchema,
} from "@alidade/dsl";
import { expect, test } from "vitest";

const sample = { kind: "text", holds: typeOfSample({ name: "[Name]", age: 3, stops: [{ city: "[City]" }, "..."] }) };
const declared = {
  kind: "text",
  holds: typeOfSchema({
    type: "object",
    properties: { name: { type: "string" }, age: { type: "integer" }, tags: { $ref: "#/$defs/tags" } },
    required: ["name", "age"],
    additionalProperties: false,
    $defs: { tags: { type: "array", items: { enum: ["a", "b"] } } },
  }),
};

const marks = (text, input) =>
  analyzePipeline(text, { input }).problems.map(({ severity, code, range, suggestion }) =>
    [severity, code, text.slice(range.start, range.end), suggestion].filter(Boolean).join(" | "),
  );

test.each([
  ["json -> get(nmae)", sample, ["warning | unknown-key | nmae | name"]],
  ["json -> get(nmae) -> len", declared, ["error | unknown-key | nmae | name"]],
  ["json -> get(stops) -> where(get(cty) = 1)", sample, ["warning | unknown-key | cty | city"]],
  ["json -> get(name) -> foreach -> get(any)", sample, []],
  ["json -> get(age) -> foreach", sample, ["warning | type-mismatch | foreach"]],
  ["json -> get(age) -> foreach", declared, ["error | type-mismatch | foreach"]],
  ["json -> get(stops) -> len -> foreach", sample, ["error | type-mismatch | foreach"]],
  ["json -> get(tags) -> len", declared, ["warning | may-be-null | len"]],
  ["json -> get(tags) -> default([]) -> len", declared, []],
  ["get(name)", sample, ["error | type-mismatch | get(name)"]],
  ["json -> get(stops) -> sort", sample, ["warning | type-mismatch | sort"]],
  ["calls -> where(get(tool) = read)", sample, ['error | unknown-function | read | "read"']],
  ["json -> calls", sample, ["error | misplaced-step | calls"]],
  ["any -> len", undefined, ["error | misplaced-step | len"]],
  ["map(foreach)", undefined, ["error | many-values | map(foreach)"]],
  ['match("(a)\\1")', undefined, ['error | invalid-argument | "(a)\\1"']],
  ["[1.5]", undefined, ["error | invalid-argument | [1.5]"]],
  [
    "jsno -> get(a -> len x -> get",
    undefined,
    [
      "error | unknown-function | jsno | json",
      "error | pipeline-syntax | (a ",
      "error | pipeline-syntax | x",
      "error | invalid-argument | get",
    ],
  ],
])("%s", (text, input, expected) => {
  expect(marks(text, input)).toEqual(expected);
});

test.each([
  [{ op: "=", value: "3" }, "never-passes"],
  [{ op: "in", value: ["3"] }, "never-passes"],
  [{ op: "contain", value: 3 }, "never-passes"],
  [{ op: "schema", value: { type: "string" } }, "never-passes"],
  [{ op: "<" }, "invalid-expected"],
  [{ op: "approx", value: 3, op_args: { tolerance: 1 } }, "invalid-op-args"],
  [{ op: "schema", value: { type: "float" } }, "invalid-schema"],
  [{ op: "==", value: 3 }, "unknown-op"],
  [{ op: "!=", value: "3" }, "always-passes"],
  [{ value: 3 }, "unused-value"],
])("a length with %j is reported", (check, code) => {
  expect(analyzeCheck({ func: "len", ...check })).toMatchObject([{ code }]);
});

test("compile throws what analyze returns, and a diagnostic has a code frame", () => {
  const text = "json\r\n -> lenght";
  const diagnostics = analyze(text);
  expect(() => compile(text)).toThrow(expect.objectContaining({ diagnostics }));
  expect(formatDiagnostic(diagnostics[0], text).split("\n")).toEqual([
    "pipeline:2:5: error: There is no step `lenght`; did you mean `len`? [unknown-function]",
    "  2 |  -> lenght",
    "    |     ^^^^^^",
  ]);
});

test.each(["map(".repeat(900), "where(= " + "[".repeat(3000), "raw -> ".repeat(100_000)])(
  "a pipeline past a limit is refused",
  (text) => {
    expect(analyze(text)).toMatchObject([{ code: "pipeline-syntax" }]);
  },
);

test.each([
  ["json -> get(na", "{ name: unknown, age: number, stops: list of { city: unknown } }", "get", "na"],
  ["json -> get(stops) -> where(get(", "{ city: unknown }", "get", ""],
  ["json -> get(stops) -> where(len > 1 and get(c", "{ city: unknown }", "get", "c"],
  ["json -> get(age) -> ro", "number", undefined, "ro"],
  ["", "text", undefined, ""],
])("an editor learns what flows into %j", (text, type, argumentOf, typed) => {
  const cursor = inspectPipeline(`${text}) -> len`, text.length, { input: sample });
  expect([formatType(cursor.input), cursor.argumentOf, text.slice(cursor.typed.start)]).toEqual([
    type,
    argumentOf,
    typed,
  ]);
});

test("a guess is offered only when it is near", () => {
  expect(["maxIterations", "modle", "zzz", "x"].map((name) => closest(name, ["model", "max_iterations", "y"]))).toEqual(
    ["max_iterations", "model", undefined, undefined],
  );
});
