import { loadProgram } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { project } from "#test/command.js";

import { AGENT, compiled, LLM, load, marked, mistakes, servicesIn, TASK } from "./support.js";

const llm = (config) => ({ "spec.yaml": `kind: llm\nspec:\n  name: model\n  type: fake\n  config:\n    ${config}\n` });
const agent = (config) =>
  `${LLM}kind: agent\nspec:\n  name: solver\n  type: plain\n  config:\n    llm: model\n    ${config}\n`;

describe("a spec", () => {
  it("compiles every kind, with forward references", async () => {
    const program = await compiled({
      "spec.yaml": `
kind: Benchmark
spec: { name: quiz, agent: [outer, solver], tasks: [t.json], repeat: 3, judge: model, time_limit: 9, token_limit: 50 }
---
kind: agent
spec: { name: outer, type: workflow, config: { workflow: flow, instruction: Wraps. } }
---
kind: workflow
spec: { name: flow, type: sequence, config: { agents: [solver, solver] } }
---
kind: agent
spec:
  name: solver
  type: plain
  config: { llm: model, servers: [{ name: weather }], memory: { type: notes }, wrapper: any }
---
kind: wrapper
spec: { name: ignored, enabled: true, post_process_llm: { llm: model } }
---
kind: llm
spec: { name: model, type: FakeModel, price: { input: 1, output: 2, cached_input: 0.5 } }
`,
      "t.json": TASK,
    });
    expect(program.llms.get("model")).toMatchObject({
      type: "fake",
      config: { model_name: "small" },
      price: { input: 1, output: 2, cachedInput: 0.5 },
    });
    expect(program.agents.get("solver")).toMatchObject({
      kind: "agent",
      settings: { servers: [{ name: "weather" }], memory: { type: "notes", size: 10 } },
      references: { llms: ["model"], agents: [], servers: ["weather"] },
    });
    expect(program.agents.get("solver").config).toEqual({ llm: "model", max_iterations: 5 });
    expect(program.agents.get("outer")).toMatchObject({ kind: "workflow", settings: { instruction: "Wraps." } });
    expect(program.agents.get("flow").graph.nodes).toHaveLength(2);
    expect(program.main).toBe("flow");
    expect(program.wrapper).toMatchObject({ enabled: true, token_threshold: 2000 });
    expect(program.benchmarks).toMatchObject([
      { name: "quiz", agents: ["outer", "solver"], repeat: 3, judge: "model", timeLimit: 9, tokenLimit: 50 },
    ]);
  });

  it("reports every independent mistake in one pass, and nothing that follows from one", async () => {
    const result = await load({
      "spec.yaml": `
kind: llm
spec: { name: model, type: fkae }
---
kind: agnet
spec: { name: lost }
---
kind: agent
spec:
  name: broken
  config: [unclosed
---
kind: agent
spec:
  name: solver
  type: plain
  config:
    lmm: model
    max_iterations: many
    servers: [{ name: wether }]
    agent_tools: [lost, broken, model, nobody]
---
kind: llm
spec: { name: solver, type: fake, config: { effort: hihg, timeout: -1 } }
`,
    });
    expect(result.program).toBeUndefined();
    expect(marked(result)).toEqual([
      "unknown-type: fkae",
      "unknown-kind: agnet",
      expect.stringMatching(/^yaml-syntax/),
      "unknown-key: lmm",
      "wrong-type: many",
      "unknown-server: wether",
      "wrong-kind: model",
      "unknown-reference: nobody",
      "duplicate-name: solver",
      "invalid-value: hihg",
      "invalid-value: -1",
    ]);
    expect(result.diagnostics.flatMap(({ suggestion }) => suggestion ?? [])).toEqual([
      "fake",
      "agent",
      "llm",
      "weather",
      "high",
    ]);
  });

  it("reports a cycle once, and takes a shared member for none", async () => {
    const flow = (name, ...agents) =>
      `kind: workflow\nspec: { name: ${name}, type: sequence, config: { agents: [${agents}] } }\n---\n`;
    await compiled({ "spec.yaml": flow("a", "b", "c") + flow("b", "solver") + flow("c", "solver") + AGENT });
    const { diagnostics } = await load({ "spec.yaml": flow("a", "b") + flow("b", "a") });
    expect(diagnostics).toMatchObject([{ code: "cyclic-reference", message: expect.stringContaining("a -> b -> a") }]);
  });

  it.each([
    ["kind: agent\nspec: { name: a, type: claude-code }", "unsupported: claude-code"],
    ["kind: llm\nspec: { name: a, type: claude_gateway }", "unsupported: claude_gateway"],
    ["kind: collection\nspec: { name: a }", "unsupported: collection"],
    ["kind: agent\nspec: { name: a, type: sequence }", "wrong-kind: sequence"],
    ["kind: agent\nspec:\n  name: a\n  type: plain\n", "missing-key: spec"],
    ["kind: llm\nspec: { name: a, type: fake, config: text }", "wrong-type: text"],
    ["kind: llm\nspec: { name: a, type: fake, confg: {} }", "unknown-key: confg"],
    ["kind: llm\nspec: { name: a, type: fake, owner: me }", "warning unknown-key: owner"],
    ["kind: llm\nspec: { name: a, type: fake }\nkind: llm", "duplicate-key: kind"],
    ["kind: llm\nspec:\n  name: {{NAME}}\n", "unquoted-variable: {{NAME}}"],
    ["# nothing\n", "empty-spec: "],
    ["- a", "not-a-document: - a"],
    [
      `${AGENT}kind: workflow\nspec: { name: w, type: sequence, config: { agents: [solver], servers: [] } }`,
      "unknown-key: servers",
    ],
    [agent("memory: { type: notes, sise: 3 }"), "unknown-key: sise"],
    [agent("constructor: 1"), "unknown-key: constructor"],
    [agent("__proto__: { a: 1 }"), "unknown-key: __proto__"],
    [agent("system_prompt: gone.j2"), "missing-file: gone.j2"],
    [agent("system_prompt: |\n      Fine.\n      {% if %}\n      More."), "template-syntax: {% if %}"],
  ])("marks the mistake in %j", async (text, expected) => {
    expect(await mistakes({ "spec.yaml": text })).toEqual([expected]);
  });

  it("reads YAML 1.1 words and numbers as the schema asks", async () => {
    const { llms } = await compiled(llm("{ stream: off, timeout: 1_000, model_name: 1.10, effort: ~ }"));
    expect(llms.get("model").config).toEqual({ stream: false, timeout: 1000, model_name: "1.10" });
    const text = agent("use_llm_tool_api: no\n    instruction: No\n    template_vars: { brief: no, country: 'no' }");
    expect((await compiled({ "spec.yaml": text })).agents.get("solver")).toMatchObject({
      config: { use_llm_tool_api: "no", template_vars: { brief: false, country: "no" } },
      settings: { instruction: "No" },
    });
  });

  it("reads templates from files, and leaves their variables to Jinja", async () => {
    const prompt = async (written) => {
      const files = { "spec.yaml": agent(`system_prompt: "${written}"`), "p.j2": "\uFEFF{{QUESTION}}\r\nGo." };
      return (await compiled(files, { variables: { QUESTION: "set" } })).agents.get("solver").config.system_prompt;
    };
    expect(await prompt("p.j2")).toBe("{{QUESTION}}\nGo.");
    expect(await prompt("Say {{QUESTION}}")).toBe("Say {{QUESTION}}");
    expect(await prompt("mcpuniverse/agent/configs/shipped.j2")).toBeUndefined();
  });

  it("finds markers inside lists and unions", async () => {
    expect(await mistakes(llm("rules: [{ reply: gone.j2 }, { step: json -> lenn }]"))).toEqual([
      "missing-file: gone.j2",
      "unknown-function: lenn",
    ]);
  });

  it("loads from text and from objects", async () => {
    const services = servicesIn(project());
    const documents = [
      { kind: "llm", spec: { name: "model", type: "fake", config: { model_name: "no", timeout: undefined } } },
    ];
    expect((await loadProgram({ documents }, {}, services)).program.llms.get("model").config).toEqual({
      model_name: "no",
    });
    expect((await loadProgram({ text: AGENT }, {}, services)).program.main).toBe("solver");
    expect(marked(await loadProgram({ documents: [() => 1] }, {}, services))).toEqual(["not-a-document: "]);
    expect(marked(await loadProgram("gone.yaml", {}, services))).toEqual(["missing-file: "]);
  });
});

describe("variables", () => {
  it("stand for text, numbers and booleans, with the environment over .env", async () => {
    const files = {
      ...llm('{ model_name: "{{A}}-{{ B }}", timeout: "{{T}}", stream: "{{S}}" }'),
      ".env": "A=file\nB=b\nT=30\n",
    };
    const { llms } = await compiled(files, { variables: { A: "{{B}}", B: "", S: "1" } });
    expect(llms.get("model").config).toEqual({ model_name: "{{B}}-b", timeout: 30, stream: true });
  });

  it("only warn when unset, whatever type is wanted", async () => {
    const result = await load(llm('{ base_url: "{{URL}}/v1", timeout: "{{T}}" }'));
    expect(marked(result)).toEqual(["warning unset-variable: {{URL}}", "warning unset-variable: {{T}}"]);
    expect(result.program.llms.get("model").variables).toMatchObject([
      { name: "URL", isSet: false, location: { line: 6 } },
      { name: "T", isSet: false },
    ]);
  });

  it("keep their values out of messages and sources", async () => {
    const result = await load({ ...llm('timeout: "{{MY_KEY}}"'), ".env": "MY_KEY=hunter2" });
    expect(marked(result)).toEqual(['wrong-type: "{{MY_KEY}}"']);
    expect(JSON.stringify([result.diagnostics, [...result.sources]])).not.toContain("hunter2");
  });

  it("in lower case are plain text in prose, when unset", async () => {
    const { program } = await load({ "spec.yaml": agent("instruction: Fill in {{name}} for {{OWNER}}.") });
    expect(program.agents.get("solver").variables).toMatchObject([{ name: "OWNER" }]);
  });

  it.each([
    "{ api_key: correct-horse, timeuot: 1 }",
    "{ api_key: correct-horse, timeout: [ }",
    "{ base_url: 'https://me:correct-horse@h', timeuot: 1 }",
  ])("are not needed to keep a credential out of a code frame: %s", async (config) => {
    const { diagnostics, sources } = await load(llm(config));
    expect(diagnostics).toHaveLength(1);
    expect(sources.get("spec.yaml")).toBe(llm(config)["spec.yaml"].replace("correct-horse", "*************"));
  });

  it("list a credential that no secret-named variable stands for (known failure 40)", async () => {
    const secretsOf = async (config) => [
      ...(await compiled(llm(config), { variables: { X: "from-x", MY_KEY: "k" } })).secrets,
    ];
    expect(await secretsOf("api_key: sk-literal")).toEqual([["model.api_key", "sk-literal"]]);
    expect(await secretsOf('api_key: "{{X}}"')).toEqual([["model.api_key", "from-x"]]);
    expect(await secretsOf('api_key: "{{MY_KEY}}"')).toEqual([]);
    expect(await secretsOf("base_url: https://me:pw@example.com")).toEqual([["model.base_url.password", "pw"]]);
  });
});
