import { existsSync } from "node:fs";
import { join } from "node:path";

import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it, onTestFinished } from "vitest";

import { alidade, project } from "#test/command.js";

import { startEditor } from "./editor.js";

const LLM = "kind: llm\nspec:\n  name: model\n  type: openai\n  config:\n    model_name: gpt-5\n---\n";
const SERVER = "kind: server\nspec:\n  name: files\n  type: stdio\n  config: { command: node }\n---\n";
const agent = (config) => `${LLM}kind: agent\nspec:\n  name: solver\n  type: function-call\n  config:\n    ${config}`;
const bench = (tasks = "tasks/*") => `${agent("llm: model")}\n---\nkind: benchmark\nspec:\n  tasks: [${tasks}]\n`;
const yamlTask = (check) =>
  `question: Who?\noutput_format:\n  name: x\n  pets: [{ name: x, year born: 1 }]\nevaluators:\n  - ${check}`;
const jsonTask = (check) => `{\n\t"question": "Who?",\n\t"output_format": {"name": "x"},\n\t"evaluators": [{${check}`;
const TASK = yamlTask("func: raw\n");

async function open(files = {}, args = []) {
  const cwd = project({ "spec.yaml": bench(), "tasks/a.yaml": TASK, ...files });
  const editor = await startEditor(cwd, args);
  onTestFinished(async () => expect([editor.logged, await editor.stop()]).toEqual([[], 0]));
  return { cwd, ...editor };
}

describe("diagnostics", () => {
  it("follow the unsaved text, and point inside pipelines in each format", async () => {
    const { check } = await open();
    expect(await check("spec.yaml", agent("llm: modle\n    max_iteration: 3"))).toEqual([
      "unknown-reference: modle",
      "unknown-key: max_iteration",
    ]);
    expect(await check("spec.yaml", bench())).toEqual([]);
    expect(await check("tasks/a.yaml", yamlTask("func: json -> get(nmae)"))).toEqual(["unknown-key: nmae"]);
    const json = jsonTask('"desc": "😀", "func": "json -> frist"}]}');
    expect(await check("tasks/new.json", json.replaceAll("\n", "\r\n"))).toEqual(["unknown-function: frist"]);
    expect(await check("tasks/b.jsonl", `\n${json.replaceAll("\n", "")}\n`)).toEqual(["unknown-function: frist"]);
    expect(await check("tasks/short.yaml", "question: Who?")).toEqual(["no-checks: question: Who?"]);
  });

  it("check a task against its spec's unsaved text, and then against the saved one", async () => {
    const editor = await open();
    const task = `${TASK}use_specified_server: true\nmcp_servers: [{ name: files }]`;
    expect(await editor.check("tasks/a.yaml", task)).toEqual(["unknown-server: files"]);
    const mended = editor.marks("tasks/a.yaml");
    await editor.check("spec.yaml", SERVER + bench());
    expect(await mended).toEqual([]);
    editor.close("spec.yaml");
    expect(await editor.marks("tasks/a.yaml")).toEqual(["unknown-server: files"]);
  });

  it("check a task that no spec lists, and leave other files alone", async () => {
    const { check, labels } = await open();
    expect(await check("draft.yaml", yamlTask("func: frist"))).toEqual(["unknown-function: frist"]);
    const pod = "apiVersion: v1\nkind: Pod\nspec:\n  ‸";
    expect([await check("pod.yaml", pod), await labels("pod.yaml", pod)]).toEqual([[], []]);
    expect(await check("package.json", '{ "name": ')).toEqual([]);
  });

  it("show a template file's mistake on the spec", async () => {
    const editor = await open({ "prompt.j2": "Hello\n{% if %}" });
    void editor.check("spec.yaml", agent("llm: model\n    system_prompt: prompt.j2"));
    const [{ message, relatedInformation }] = await editor.published("spec.yaml");
    expect(message).toMatch(/^prompt\.j2:2: /);
    expect(relatedInformation[0].location.uri).toMatch(/prompt\.j2$/);
  });

  it("come with fixes that keep the file valid", async () => {
    const { fix } = await open();
    expect(await fix("spec.yaml", agent("llm: mod‸le"))).toBe(agent("llm: model"));
    expect(await fix("tasks/a.yaml", yamlTask("func: json -> get(n‸mae)"))).toBe(yamlTask("func: json -> get(name)"));
    const check = (op) => jsonTask(`"func": "raw", "value": "x", "op": "${op}"}]}`);
    expect(await fix("tasks/a.json", check("=‸="))).toBe(check("="));
  });
});

it("completes half-typed specs and tasks", async () => {
  const { accept } = await open();
  const cases = [
    ["new.yaml", "‸", "kind", "kind: "],
    ["new.yaml", "kind: ag‸", "agent", "kind: agent"],
    ["spec.yaml", "kind: llm\nspec:\n  type: anth‸", "anthropic", "type: anthropic"],
    ["spec.yaml", "kind: llm\nspec: { name: m, type: ‸", "openai", "type: openai"],
    ["spec.yaml", "kind: llm\nspec:\n  config:\n    mod‸\n  type: openai\n", "model_name", "    model_name: \n"],
    ["spec.yaml", agent("llm: ‸\n"), "model", "llm: model\n"],
    ["spec.yaml", agent('llm: "m‸\n    instruction: x'), "model", 'llm: "model\n'],
    ["spec.yaml", agent("llm: model\n    max_‸it: 3"), "max_iterations", "max_iterations: 3"],
    ["spec.yaml", agent("ins‸\n    llm: [oops"), "instruction", "instruction: \n"],
    ["spec.yaml", agent("llm: model\r\n    ‸\r\n"), "servers", "    servers: \r\n"],
    ["spec.yaml", agent("tool_search: ‸"), "true", "tool_search: true"],
    ["spec.yaml", SERVER + agent("servers:\n      - name: f‸"), "files", "- name: files"],
    ["spec.yaml", agent("servers:\n      - ‸"), "name", "- name: "],
    ["spec.yaml", agent("servers: [{ name: calc‸"), "calculator", "name: calculator"],
    ["spec.yaml", agent("memory: { type: r‸ }"), "ram", "type: ram }"],
    ["spec.yaml", `${bench()}  agent:\n    - s‸`, "solver", "- solver"],
    ["spec.yaml", bench("{ output_format: { a: 1 }, evaluators: [{ func: 'json -> get(‸"), "a", "get(a"],
    ["spec.yaml", bench(), undefined],
    ["tasks/a.yaml", yamlTask("func: json -> fo‸"), "foreach", "json -> foreach"],
    ["tasks/a.yaml", yamlTask("func: json -> get(pets) -> where(get(y‸"), "year born", "where(get(year born"],
    ["tasks/a.yaml", yamlTask("func: >\n      json\n      -> get(‸)"), "pets", "-> get(pets)"],
    ["tasks/a.yaml", yamlTask("func: calls -> foreach -> get(‸"), "tool", "get(tool"],
    ["tasks/a.yaml", yamlTask("func: raw\n    op: ‸"), ">=", 'op: ">="'],
    ["tasks/a.yaml", yamlTask("op: judge\n    op_args:\n      llm: ‸"), "model", "llm: model"],
    ["tasks/a.json", jsonTask('"func": "json -> get(‸'), "name", "get(name"],
    ["tasks/a.json", jsonTask('"func": "raw", "‸"}]}'), "op", '"raw", "op"}]}'],
    ["tasks/a.json", jsonTask('"func": "raw", ‸}]}'), "op", '"raw", "op": }]}'],
    ["tasks/a.json", jsonTask('"func": "raw", "op": ‸'), "in", '"op": "in"'],
    ["tasks/a.jsonl", '{"question": "a"}\n{"evaluators": [{"func": "lo‸"}]}\n', "lower", '"lower"}]}\n'],
  ];
  for (const [name, text, label, expected] of cases) {
    const accepted = await accept(name, text, label);
    if (label) expect.soft(accepted ?? "not offered", text).toContain(expected);
  }
});

it("offers only what fits", async () => {
  const { labels } = await open();
  expect(await labels("spec.yaml", agent("llm: ‸"))).toEqual(["model"]);
  expect(await labels("spec.yaml", agent("llm: model\n    ‸"))).not.toContain("llm");
  expect(await labels("spec.yaml", agent("instruction: |\n      Be ‸"))).toEqual([]);
  expect(await labels("tasks/a.yaml", yamlTask("func: json -> get(‸"))).toEqual(["name", "pets"]);
});

it("answers at every point while a spec and a task are typed", async () => {
  const editor = await open();
  const texts = {
    "spec.yaml": bench("{ question: 'a', evaluators: [{ func: \"json\" }] }"),
    "tasks/a.json": jsonTask('"func": "json -> get(\\"name\\")[0]"}]}'),
  };
  for (const [name, text] of Object.entries(texts)) {
    for (let length = 0; length <= text.length; length++) {
      const method = ["completion", "hover", "definition"][length % 3];
      await editor.request(method, name, `${text.slice(0, length)}‸`);
    }
  }
  expect(editor.logged).toEqual([]);
});

it("describes keys, types, names, steps and ops on hover", async () => {
  const { hover } = await open();
  expect(await hover("tasks/a.yaml", yamlTask("func: json -> get(pets) -> le‸n"))).toMatch(
    /number of items[^]*list of/,
  );
  expect(await hover("tasks/a.yaml", yamlTask("func: json -> get(p‸ets)"))).toMatch(/^`pets`: `list of/);
  expect(await hover("tasks/a.json", jsonTask('"func": "raw", "op": "sub‸set"}]}'))).toMatch(/Every item/);
  expect(await hover("spec.yaml", agent("llm: mo‸del"))).toBe("llm `model` · `openai` · `gpt-5`");
  expect(await hover("spec.yaml", agent("tool_se‸arch: true"))).toMatch(/search for tools[^]*Default: `false`/);
  expect(await hover("spec.yaml", "kind: server\nspec:\n  type: st‸dio")).toMatch(/standard streams/);
  expect(await hover("spec.yaml", `# a com‸ment\n${bench()}`)).toBeUndefined();
});

it("goes to names, task files, templates and answer keys", async () => {
  const { definition } = await open({ "spec.yaml": SERVER + bench(), "tasks/b.json": "{}", "prompt.j2": "" });
  const servers = `${TASK}mcp_servers: [{ name: fi‸les }]`;
  expect(await definition("tasks/a.yaml", servers)).toEqual(["spec.yaml:3:9"]);
  const nested = yamlTask("func: json -> get(pets)[0] -> get(na‸me)");
  expect(await definition("tasks/a.yaml", nested)).toEqual(["tasks/a.yaml:4:12"]);
  expect(await definition("spec.yaml", agent("llm: m‸odel"))).toEqual(["spec.yaml:3:9"]);
  expect(await definition("spec.yaml", bench("ta‸sks/*"))).toEqual(["tasks/a.yaml:1:1", "tasks/b.json:1:1"]);
  expect(await definition("spec.yaml", agent("system_prompt: pro‸mpt.j2"))).toEqual(["prompt.j2:1:1"]);
});

describe("a project's plugin", () => {
  const spec = `kind: plugins\nspec: { use: [./plugin.mjs] }\n---\n${bench().replace("function-call", "voter")}`;
  const files = {
    "spec.yaml": spec,
    "plugin.mjs": `import { writeFileSync } from "node:fs";
      import { definePlugin, ref, z } from "@alidade/core";
      writeFileSync(new URL("ran", import.meta.url), "");
      if (process.argv.includes("lsp")) console.log("This must not reach stdout.");
      export default definePlugin({
        name: "votes",
        agents: [{ type: "voter", config: z.object({ llm: ref("llm"), votes: z.int().optional() }), run() {} }],
        functions: [{ name: "tally", run: (value) => value }],
      });`,
  };

  it("does not run just because a file is opened", async () => {
    const { cwd, check } = await open(files, ["--trust", "elsewhere"]);
    expect(await check("tasks/a.yaml", yamlTask("func: tally"))).toEqual([]);
    expect(await check("draft.yaml", yamlTask("func: tally"))).toEqual([]);
    expect(await check("spec.yaml", spec)).toEqual(["untrusted-plugin: ./plugin.mjs"]);
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });

  it("is checked and completed like a built-in one in a trusted folder", async () => {
    const { check, labels } = await open(files, ["--trust", "."]);
    expect(await labels("tasks/a.yaml", yamlTask("func: ‸"))).toContain("tally");
    expect(await labels("spec.yaml", spec.replace("llm: model", "vo‸"))).toContain("votes");
    expect(await check("spec.yaml", spec.replace("llm: model", "llm: model\n    vots: 3"))).toEqual([
      "unknown-key: vots",
    ]);
  });

  it("is in the schema that is printed for its spec", async () => {
    const cwd = project(files);
    const accepts = async (args, document) =>
      new Ajv2020({ strict: false, validateFormats: false }).validate(
        (await alidade(["schema", ...args], { cwd })).json(),
        document,
      );
    const voter = { kind: "agent", spec: { name: "a", type: "voter", config: { llm: "m", votes: 3 } } };
    expect(await accepts(["spec"], voter)).toBe(false);
    expect(await accepts(["spec", "--spec", "spec.yaml"], voter)).toBe(true);
    expect(await accepts(["task"], { question: "q", evaluators: [{ func: "raw" }] })).toBe(true);
  });
});
