import { expect, it } from "vitest";

import { AGENT, benchmark, LLM, load, marked } from "./support.js";

const withCheck = (...lines) => ({
  "spec.yaml": benchmark("task.yaml"),
  "task.yaml": `question: How many?\nevaluators:\n  - ${lines.join("\n    ")}\n`,
});
const withAgent = (lines) => ({ "spec.yaml": `${LLM}kind: agent\nspec:\n  name: solver\n  type: plain\n${lines}` });

it.each([
  ["a bare >", withCheck("func: number", "op: >", "value: 3"), "unused-value: op", 'Write `op: ">"`'],
  ["a bare >=", withCheck("func: number", "op: >=", "value: 3"), "yaml-syntax: =", 'in quotes: ">="'],
  ["a bare !=", withCheck("func: number", "op: !=", "value: 3"), "yaml-syntax: !", 'in quotes: "!="'],
  ["no op", withCheck("func: number", "value: 3"), "unused-value: 3", 'such as `op: "="`'],
  ["`expected`", withCheck("func: number", "op: =", "expected: 3"), "unknown-key: expected", "mean `value`"],
  ["a dotted path", withCheck("func: json.a.b"), "unknown-function: json.a.b", "`json -> get(a) -> get(b)`"],
  ["no `json` step", withCheck("func: get(a)"), "type-mismatch: get(a)", "Put `json` before it"],
  ["text against a number", withCheck("func: raw", "op: =", "value: 3"), "never-passes: =", "with `number`"],
  [
    "settings for an op that has none",
    withCheck("func: raw", "op: =", "value: a", "op_args: { ignore_case: true }"),
    "warning invalid-op-args: { ignore_case: true }",
    "`lower`",
  ],
  [
    "a shell's variable",
    { "spec.yaml": "kind: llm\nspec:\n  name: model\n  type: fake\n  config:\n    model_name: ${MODEL}\n" },
    "warning shell-variable: ${MODEL}",
    '"{{MODEL}}"',
  ],
  ["a model's key", withAgent("  config: { llm: model, temperature: 0 }"), "unknown-key: temperature", "the llm's"],
  ["`model`", withAgent("  config: { model: model }"), "unknown-key: model", "mean `llm`"],
  [
    "a key beside `config`",
    withAgent("  config: { llm: model }\n  servers: [{ name: weather }]"),
    "unknown-key: servers",
    "Put it under `config`",
  ],
  ["a bare server", withAgent("  config: { llm: model, servers: [weather] }"), "wrong-type: weather", "{ name: … }"],
  [
    "a bare {{ after a quoted one",
    { "spec.yaml": `${AGENT}x-a: "Say: {{ A }}"\nx-b: {{ B }}\n` },
    "unquoted-variable: {{ B }}",
    '"{{ B }}".',
  ],
])("%s is one diagnostic that says what to write", async (_, files, mark, advice) => {
  const result = await load(files);
  expect(marked(result)).toEqual([mark]);
  expect(result.diagnostics[0].message).toContain(advice);
});
