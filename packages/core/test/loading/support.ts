import { definePlugin, loadProgram, pipeline, ref, Registry, secret, template, z } from "@alidade/core";
import { types } from "@alidade/dsl";
import { expect } from "vitest";

import { project } from "#test/command.js";

const run = async () => undefined;

/** A small catalog that uses every marker. */
export const testPlugin = definePlugin({
  name: "test",
  llms: [
    {
      type: "fake",
      aliases: ["FakeModel"],
      config: z.object({
        model_name: z.string().default("small"),
        api_key: secret().optional(),
        base_url: z.url().optional(),
        timeout: z.number().positive().optional(),
        stream: z.boolean().optional(),
        effort: z.enum(["low", "high"]).optional(),
        rules: z.array(z.union([z.object({ step: pipeline() }), z.object({ reply: template() })])).optional(),
      }),
      create: run,
    },
  ],
  agents: [
    {
      type: "plain",
      config: z.object({
        llm: ref("llm"),
        system_prompt: template(["shipped.j2"]).optional(),
        template_vars: z.record(z.string(), z.unknown()).optional(),
        max_iterations: z.number().int().default(5),
        use_llm_tool_api: z.enum(["yes", "no"]).optional(),
      }),
      run,
    },
  ],
  workflows: [
    {
      type: "sequence",
      config: z.object({ agents: z.array(ref("agent")).min(1) }),
      lower: ({ agents }) => ({ nodes: agents.map((agent, index) => ({ id: `step${index}`, kind: "agent", agent })) }),
    },
    {
      type: "workflow",
      declaredAs: "agent",
      config: z.object({ workflow: ref("agent") }),
      lower: ({ workflow }) => ({ nodes: [{ id: "inner", kind: "agent", agent: workflow }] }),
    },
  ],
  memories: [{ type: "notes", config: z.object({ size: z.number().default(10) }), create: run }],
  servers: [{ name: "weather", tools: [] }],
  ops: [
    { name: "test.even", actual: types.number, run: (actual) => ({ passed: actual % 2 === 0 }) },
    {
      name: "test.ask",
      args: z.object({ llm: ref("llm").optional(), days: z.number().optional() }),
      run: async (_, { generate }) => ({ passed: (await generate("any", {})).text === "yes" }),
    },
  ],
  prepares: [{ name: "seed", args: z.object({ rows: z.number() }), run }],
  cleanups: [{ name: "delete_repository", server: "hub", args: z.object({ id: z.number() }), run }],
});

export const LLM = "kind: llm\nspec: { name: model, type: fake }\n---\n";
export const AGENT = `${LLM}kind: agent\nspec: { name: solver, type: plain, config: { llm: model } }\n---\n`;
export const benchmark = (...tasks) =>
  `${AGENT}kind: benchmark\nspec:\n  agent: solver\n  tasks: ${JSON.stringify(tasks)}\n`;
export const TASK = { question: "Capital of France?", evaluators: [{ func: "raw", op: "=", value: "Paris" }] };

export const servicesIn = (cwd, variables = {}) => ({
  environment: { cwd, variables },
  registry: new Registry([testPlugin]),
});

export async function load(files, { variables, spec = "spec.yaml", ...options } = {}) {
  const cwd = project(files);
  return { cwd, ...(await loadProgram(spec, options, servicesIn(cwd, variables))) };
}

/** Loads files that must be free of mistakes. */
export async function compiled(files, options) {
  const { program, diagnostics } = await load(files, options);
  expect(diagnostics).toEqual([]);
  return program;
}

/** Each diagnostic as its code and the text that it marks. */
export function marked({ diagnostics, sources }) {
  return diagnostics.map(({ severity, code, file, line, column, endLine, endColumn }) => {
    const text = sources.get(file)?.split(/\r?\n/)[line - 1] ?? "";
    const mark = text.slice(column - 1, endLine === line ? endColumn - 1 : undefined);
    return `${severity === "warning" ? "warning " : ""}${code}: ${mark}`;
  });
}

export const mistakes = async (files, options) => marked(await load(files, options));
