import { expect, test } from "vitest";

import { project } from "#test/command.js";
import { openRuntime } from "#test/runtime.js";

const HEAD = `kind: llm
spec: { name: model, type: scripted, config: { rules: [{ turns: [{ text: hi }] }] } }
---
kind: agent
spec:
  name: planner
  type: basic
  config:
    llm: model
    output:
      type: object
      required: [topics, done]
      properties: { topics: { type: array, items: { type: string } }, done: { type: boolean } }
---
kind: workflow
spec: { name: desk, type: router, config: { llm: model, agents: [planner] } }
---
kind: workflow
spec:
  name: flow
  type: graph
  config:
    steps:
      plan: { agent: planner }
`;

/** Each finding as its code, the text that it marks, and its suggestion. */
async function findingsIn(steps) {
  const text = HEAD + steps.replace(/^/gm, "      ");
  const { diagnostics } = await openRuntime({ cwd: project({ "spec.yaml": text }) }).check("spec.yaml");
  return diagnostics.map(({ code, line, column, endLine, endColumn, suggestion }) => {
    const marked = text.split("\n")[line - 1].slice(column - 1, endLine === line ? endColumn - 1 : undefined);
    return [code, marked, suggestion].filter(Boolean).join(" | ");
  });
}

test.each([
  ["a step in a pipeline", "x: { apply: plna -> get(topics) }", "unknown-step | plna | plan"],
  ["a step in a block of Jinja", "x:\n  text: |\n    One\n    two {{ plann.topics }}", "unknown-step | plann | plan"],
  ["a step to wait for", "x: { text: a, after: [plam] }", "unknown-step | plam | plan"],
  [
    "an item outside its map",
    "m: { map: plan -> get(topics), do: { text: a } }\nx: { apply: item }",
    "unknown-step | item",
  ],
  ["a field in a pipeline", "x: { apply: plan -> get(topcs) }", "unknown-key | topcs | topics"],
  ["a field in a path", "x: { apply: plan.topcs -> len }", "unknown-key | topcs | topics"],
  ["a pipeline with no start", "x: { apply: get(topics) }", "unknown-step | get(topics)"],
  ["a wrong keyword in a shape", "x: { llm: model, output: { type: strng } }", "invalid-schema | strng"],
  ["a field in Jinja", 'x: { text: "See {{ plan.topcs }}" }', "unknown-key | topcs | topics"],
  [
    "a field of a nested workflow",
    'r: { agent: desk }\nx: { text: "{{ r.agnets }}" }',
    "unknown-key | agnets | agents",
  ],
  [
    "a field of the last round",
    'l: { loop: 2, steps: { p: { agent: planner, prompt: "{{ previous.dome }}" } } }',
    "unknown-key | dome | done",
  ],
  ["a field of text", 'x: { map: plan -> get(topics), do: { text: "{{ item.title }}" } }', "type-mismatch | title"],
  ["a map over a record", "x: { map: plan, do: { text: a } }", "type-mismatch | plan"],
  [
    "a switch on a list",
    "x: { switch: plan -> get(topics), cases: { a: { text: a } } }",
    "type-mismatch | plan -> get(topics)",
  ],
  ["an `until` that is text", "x: { loop: 2, steps: { t: { text: a } }, until: t }", "type-mismatch | t"],
  ["a cycle", 'a: { text: "x {{ b }}" }\nb: { apply: a }\nc: { apply: b }', "step-cycle | b"],
  ["a cycle through a body", "a: { map: plan -> get(topics), do: { apply: a } }", "step-cycle | a"],
  ["a misspelt key", "x: { llm: model, promt: a }", "unknown-key | promt | prompt"],
  ["a misspelt kind", "x: { agnet: planner }", "unknown-key | agnet | agent"],
  [
    "a misspelt key in a case",
    "x: { switch: question, cases: { a: { llm: model, sytem: a } } }",
    "unknown-key | sytem | system",
  ],
  ["a key of another kind", "x: { agent: planner, concurrency: 2 }", "unknown-key | concurrency"],
  [
    "an unknown agent",
    "x: { map: plan -> get(topics), do: { agent: planer } }",
    "unknown-reference | planer | planner",
  ],
  ["an unknown server", "x: { server: calculater, tool: calculate }", "unknown-server | calculater | calculator"],
  ["a name that Jinja would subtract", "my-step: { text: a }", "invalid-name | my-step"],
  ["a reserved name", "question: { text: a }", "invalid-name | question"],
])("%s is reported at its place", async (_, steps, finding) => {
  expect(await findingsIn(steps)).toEqual([finding]);
});

test.each([
  ["two kinds", "x: { agent: planner, llm: model }", "invalid-step"],
  ["a tool without a server", "x: { tool: calculate }\ny: { map: x, do: { text: a } }", "missing-key"],
  ["a map without a body", "x: { map: plan -> get(topics) }", "missing-key"],
  ["a template that is never closed", 'x: { text: "{% if plan.done %} a" }', "template-syntax"],
])("%s is reported once", async (_, steps, code) => {
  expect((await findingsIn(steps)).map((finding) => finding.split(" | ")[0])).toEqual([code]);
});

test("independent mistakes are all reported in one pass", async () => {
  const findings = await findingsIn(
    "a: { apply: plna }\nb: { map: plan, do: { text: a } }\nc: { llm: model, promt: a }",
  );
  expect(findings).toHaveLength(3);
});

test("names that a template binds itself are not taken for steps", async () => {
  const text = "{% for topic in plan.topics if topic is not none %}{{ loop.index }} {{ topic | upper }}{% endfor %}";
  expect(await findingsIn(`x: { text: "${text}" }`)).toEqual([]);
});
