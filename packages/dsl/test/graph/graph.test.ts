import {
  graph,
  input,
  loneExpression,
  node,
  schedule,
  templateReads,
  toMermaid,
  verifyGraph,
} from "@alidade/dsl/graph";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

describe("what a template reads", () => {
  test.each([
    ["{{ a.b.c }} {{ d | join(e) }}", "a.b.c d e"],
    ["{{ a.items() }} {{ b[c].d }}", "a b c"],
    ["{{ 'x }} y' ~ a }} {# {{ b }} #} {% raw %}{{ c }}{% endraw %}", "a"],
    ['{{ {"k": {"j": a}} | merge(b) }}', "a b"],
    ["{% for k, v in a if k != b %}{{ v }}{{ loop.index }}{% endfor %}{{ v }}", "a b v"],
    ["{% set a = a | trim %}{{ a }}", "a"],
    ["{% with x = a %}{{ x }}{% endwith %}{% macro m(y) %}{{ y }}{% endmacro %}{{ m(b) }}", "a b"],
    ["{{- a is not defined or b is odd -}} {{ c | sort(attribute=d) }} {{ 1e3 == 名 }}", "a b c d 名"],
    ["plain {text} and {{ unclosed", ""],
  ])("%s", (source, expected) => {
    const paths = templateReads(source).map((read) => [read, ...read.fields].map(({ name }) => name).join("."));
    expect(paths.join(" ")).toBe(expected);
  });

  test("a lone expression is told from text", () => {
    expect(loneExpression("{{- a + 1 }}\n")).toBe("a + 1");
    expect(["x {{ a }}", "{{ a }}{{ b }}", "{% a %}", "{{ }}"].map(loneExpression).filter(Boolean)).toEqual([]);
  });

  test("any text can be scanned, and each range holds its name", () => {
    const piece = fc.constantFrom(
      "{{",
      "}}",
      "{%",
      "%}",
      "{#",
      "{",
      "}",
      "'",
      " ",
      ".",
      "|",
      "=",
      "a",
      "for",
      "in",
      "endfor",
      "😀",
    );
    const property = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const source = pieces.join("");
      for (const { name, range } of templateReads(source)) expect(source.slice(range.start, range.end)).toBe(name);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});

test("scheduling looks at each of 1,000 nodes a fixed number of times", () => {
  let looks = 0;
  const counting = { get: (target, key) => (looks++, target[key]) };
  const nodes = Array.from(
    { length: 1000 },
    (_, index) => new Proxy(node.apply(`n${index}`, input.from(`n${index + 1}`)), counting),
  );
  const { ordered } = schedule(graph(nodes));
  expect(looks).toBeLessThan(20 * nodes.length);
  expect(ordered.map((entry) => entry.node.id)).toEqual(nodes.map(({ id }) => id).toReversed());
});

test("verifying gives every node a type, and finds a repeated id", () => {
  const codes = [];
  const context = { member: () => ({ output: { kind: "number" } }), report: (_, { code }) => codes.push(code) };
  const each = node.map("each", {
    over: input.list([input.from("question")]),
    names: { item: "item" },
    body: graph([node.agent("count", { agent: "counter" })]),
  });
  expect(verifyGraph(graph([each]), context)).toEqual({ kind: "list", item: { kind: "number" } });
  expect([each.body.nodes[0].type, codes]).toEqual([{ kind: "number" }, []]);
  verifyGraph(graph([each, each]), context);
  expect(codes).toEqual(["duplicate-step"]);
});

test("Mermaid shows edges and nesting, and keeps names as text", () => {
  const body = graph([node.agent("end", { agent: 'a"] --> <b>', prompt: input.template("{{ item }} {{ plan }}") })]);
  const each = node.map("each", { over: input.from("plan"), names: { item: "item" }, concurrency: 2, body });
  expect(toMermaid(graph([node.llm("plan", { llm: "model" }), each]))).toBe(`flowchart TD
  question(["question"])
  n1["plan: llm model"]
  subgraph n2 ["each: for each item, 2 at a time"]
    n3["end: agent a#34;#93; --#62; #60;b#62;"]
  end
  answer(["answer"])
  question --> n1
  n1 --> n2
  n1 --> n3
  n2 --> answer
`);
});
