import { analyzeSpec, checkPaths } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { project } from "#test/command.js";

import { AGENT, benchmark, marked, servicesIn, TASK } from "./support.js";

const check = (files, ...paths) => checkPaths(paths, {}, servicesIn(project(files)));
const BAD = { question: "q", evaluators: [{ func: "jsno" }] };

describe("checkPaths", () => {
  it("finds specs and tasks in folders, and reports each mistake once", async () => {
    const result = await check(
      {
        "a.yaml": benchmark("tasks/shared.json"),
        "b.yml": benchmark("tasks/shared.json"),
        "fine.yaml": AGENT,
        "tasks/shared.json": BAD,
        "tasks/lone.yaml": "question: q\nevaluators: [{ func: lenn }]",
        "tasks/torn.json": '{"question": "q", "evaluators": [',
        "node_modules/x/t.json": BAD,
        ".hidden/t.json": BAD,
        "recording.jsonl": `${JSON.stringify({ type: "run", task: BAD })}\n`,
        "package.json": { name: "x" },
        "tsconfig.json": "{ // comment\n}",
        "data/faq.json": [{ question: "q", answer: "a" }],
        "deploy.yaml": "apiVersion: v1\nkind: Pod\nspec: {}\n",
      },
      ".",
      "a.yaml",
    );
    expect(marked(result)).toEqual(["unknown-function: jsno", "unknown-function: lenn", "json-syntax: "]);
    expect(result.checked).toEqual({
      specs: ["a.yaml", "b.yml", "fine.yaml"],
      taskFiles: ["tasks/lone.yaml", "tasks/torn.json"],
    });
    expect(result.programs.map(({ file }) => file)).toEqual(["fine.yaml"]);
  });

  it("only warns of a lone task's unknown server, which a spec may declare", async () => {
    const task = { ...TASK, use_specified_server: true, mcp_servers: [{ name: "mine" }] };
    expect(marked(await check({ "t.json": task }, "t.json"))).toEqual(['warning unknown-server: "mine"']);
  });

  it("refuses a path with nothing to check", async () => {
    const { diagnostics } = await check({ "empty/a.txt": "" }, "gone.yaml", "gone.json", "empty");
    expect(diagnostics.map(({ file, code }) => `${file} ${code}`)).toEqual([
      "gone.yaml missing-file",
      "gone.json missing-file",
      "empty nothing-to-check",
    ]);
  });
});

describe("analyzeSpec", () => {
  it("gives an editor paths, names and uses, even in a spec with mistakes", async () => {
    const text = `${AGENT}kind: oops\nspec: {}\n`;
    const { program, spec, definitions, references } = await analyzeSpec({ text }, {}, servicesIn(project()));
    expect(program).toBeUndefined();
    expect(definitions.map(({ name, site }) => [name, site.locate().line])).toEqual([
      ["model", 2],
      ["solver", 5],
    ]);
    expect(references.map(({ name, site }) => [name, site.path])).toEqual([["model", ["spec", "config", "llm"]]]);
    const { document } = spec.documents[1].site;
    expect(document.pathAt(text.lastIndexOf("model") + 1)).toMatchObject({
      path: ["spec", "config", "llm"],
      isKey: false,
    });
    expect(document.pathAt(text.indexOf("config") + 1)).toMatchObject({ path: ["spec", "config"], isKey: true });
  });
});
