import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { compile, compileCheck } from "@alidade/dsl";
import { load } from "js-yaml";
import { expect, it } from "vitest";

import { alidade, project, repositoryPath } from "#test/command.js";

const page = (name) => readFileSync(repositoryPath(`docs/${name}.md`), "utf8");
const blocks = (name, language) =>
  Array.from(page(name).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")), ([, body]) => body);
const files = (name) => Object.fromEntries(blocks(name, "yaml").map((body) => [/^# (\S+)/.exec(body)[1], body]));

it("the specs and tasks in the manual compile together", async () => {
  const cwd = project({ ...files("specs"), ...files("tasks") });
  const { diagnostics } = (await alidade(["check", ".", "--json"], { cwd })).json();
  expect(diagnostics.filter(({ code }) => code !== "unset-variable")).toEqual([]);
});

it("each pipeline in the manual gives the values beside it", () => {
  const [answer] = blocks("pipelines", "json");
  const rows = [...page("pipelines").matchAll(/^\| `(json.*?)` +\| `(.*?)` +\|$/gm)];
  expect(rows.length).toBeGreaterThan(15);
  for (const [, pipeline, values] of rows)
    expect(compile(pipeline).run(answer), pipeline).toEqual(JSON.parse(`[${values}]`));
});

it("the checks of tool calls tell a right trial from a wrong one", async () => {
  const rows = [...page("pipelines").matchAll(/\| `(calls.*?)` +\| `(.*?)` +\| `(.*?)` +\|$/gm)];
  const callsOf = (city, ...tools) => ({ calls: tools.map((tool) => ({ tool, arguments: { city } })) });
  expect(rows).toHaveLength(3);
  for (const [, func, op, value] of rows) {
    const check = compileCheck({ func, op, value: load(value) });
    expect((await check("", callsOf("Oslo", "search", "read", "fetch"))).status).toBe("passed");
    expect((await check("", callsOf("Rome", "fetch", "search", "delete_file"))).status).toBe("failed");
  }
});

it("the embedding samples print what their comments say", () => {
  for (const code of blocks("embedding", "js")) {
    const options = { input: code, cwd: repositoryPath(), encoding: "utf8", env: {} };
    const printed = execFileSync(process.execPath, ["--input-type=module"], options);
    expect(printed.trimEnd().split("\n")).toEqual(code.match(/(?<=; \/\/ ).*/g));
  }
});

it("the sample of a diagnostic is what `check` prints", async () => {
  const { stdout } = await alidade(["check", "task.yaml"], { cwd: project(files("diagnostics")) });
  expect(stdout).toContain(blocks("diagnostics", "text")[0]);
});
