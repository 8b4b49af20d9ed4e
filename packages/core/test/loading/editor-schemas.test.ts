import { readFileSync } from "node:fs";

import { Registry } from "@alidade/core";
import { specSchema, taskSchema } from "@alidade/dsl/spec";
import { builtins } from "@alidade/plugins";
import { Ajv2020 } from "ajv/dist/2020.js";
import { load, loadAll } from "js-yaml";
import { describe, expect, it } from "vitest";

import { describeShared, sharedPath } from "#test/shared.js";

import { TASK, testPlugin } from "./support.js";

const compile = (schema) => new Ajv2020({ strict: false, validateFormats: false }).compile(schema);
const { catalog } = new Registry([testPlugin]);

describe("the editor schemas", () => {
  const isSpec = compile(specSchema(catalog));
  const isTask = compile(taskSchema(catalog));

  it.each([
    [
      true,
      '{ kind: llm, spec: { name: m, type: FakeModel, config: { timeout: "{{T}}", stream: no, effort: "{{E}}" } } }',
    ],
    [
      true,
      "{ kind: agent, spec: { name: a, type: plain, config: { llm: m, instruction: x, memory: { type: notes, size: 1 } } } }",
    ],
    [true, "{ kind: server, spec: { name: s, type: stdio, config: { command: x, args: [80] } } }"],
    [true, "{ kind: benchmark, spec: { tasks: [a.json, { question: q, evaluators: [{ func: json }] }] } }"],
    [false, "{ kind: llm, spec: { name: m, type: fkae } }"],
    [false, "{ kind: llm, spec: { name: m, type: fake, config: { timeout: soon } } }"],
    [false, "{ kind: llm, spec: { name: m, type: fake, config: { timeuot: 1 } } }"],
    [false, "{ kind: agent, spec: { name: a, type: plain } }"],
    [false, "{ kind: agent, spec: { name: a, type: plain, config: { llm: m, memory: { type: notes, sise: 1 } } } }"],
  ])("say %s of %s", (isValid, text) => {
    expect(isSpec(load(text))).toBe(isValid);
  });

  it("know plugins' ops and their arguments", () => {
    const using = (op, op_args) => ({ question: "q", evaluators: [{ func: "raw", op, op_args }] });
    expect(
      [TASK, [TASK], { ...TASK, source: "extra" }, using("test.ask", { days: 1 })].map((task) => isTask(task)),
    ).not.toContain(false);
    expect(
      [{ question: "q" }, using("test.aks"), using("test.ask", { days: [] })].map((task) => isTask(task)),
    ).not.toContain(true);
  });
});

describeShared("the built-in types' editor schemas", () => {
  it("accept MCP-Universe's dummy benchmark", () => {
    const { catalog } = new Registry([builtins]);
    const read = (path) => readFileSync(sharedPath(`corpus/dummy/${path}`), "utf8");
    const isSpec = compile(specSchema(catalog));
    expect(loadAll(read("benchmark_1.yaml")).filter((document) => !isSpec(document))).toEqual([]);
    expect(compile(taskSchema(catalog))(JSON.parse(read("tasks/weather_1.json")))).toBe(true);
  });
});
