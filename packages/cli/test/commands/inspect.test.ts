import { describe, expect, it } from "vitest";

import { alidade, project } from "#test/command.js";
import { task } from "#test/spec.js";

import { documents, halfRightProject, says, spec } from "./support.js";

describe("check", () => {
  it("passes a clean spec", async () => {
    const { status, stdout } = await alidade(["check", "spec.yaml"], { cwd: halfRightProject() });
    expect(status).toBe(0);
    expect(stdout).toContain("1 spec and 2 tasks");
  });

  it("frames a mistake inside a pipeline, and exits 2", async () => {
    const broken = task("?", 1, { evaluators: [{ func: "json -> lenn", op: "=", value: 1 }] });
    const cwd = halfRightProject({ "tasks/broken.json": broken });
    const { status, stdout } = await alidade(["check", "spec.yaml"], { cwd });
    expect(status).toBe(2);
    expect(stdout).toMatch(/tasks\/broken\.json:5:24[^]*json -> lenn.*\n.*\^\^\^\^/);
  });

  it("lists a mistake once, however many of a folder's specs share it", async () => {
    const cwd = halfRightProject({
      "again.yaml": spec([says("x")]),
      "tasks/broken.json": task([], "x"),
    });
    const { status, json } = await alidade(["check", ".", "--json"], { cwd });
    expect(status).toBe(2);
    expect(json().diagnostics).toMatchObject([{ severity: "error", file: "tasks/broken.json" }]);
  });

  it("checks a task that no spec names, and passes over a folder's other files", async () => {
    const cwd = project({
      "tasks/lone.json": task("?", 1, { evaluators: [{ func: "raw", op: "==!", value: 1 }] }),
      "package.json": { name: "mine" },
      "compose.yaml": "services: {}",
      "node_modules/other/spec.yaml": "kind: llm\nspec: 5",
    });
    const { json } = await alidade(["check", ".", "--json"], { cwd });
    expect(json().diagnostics.map(({ file }) => file)).toEqual(["tasks/lone.json"]);
  });

  it("refuses a folder with nothing to check", async () => {
    expect((await alidade(["check", "."], { cwd: project() })).status).toBe(2);
  });

  it("finds an allow-listed tool that does not exist, only with --connect", async () => {
    const agent = { servers: [{ name: "calculator", tools: ["calculat"] }] };
    const cwd = halfRightProject({ "spec.yaml": spec([says("x")], { agent }) });
    expect((await alidade(["check", "spec.yaml"], { cwd })).status).toBe(0);
    expect((await alidade(["check", "spec.yaml", "--connect"], { cwd })).stdout).toMatch(/calculat\b/);
  });
});

describe("eval", () => {
  it("prints a value per line, with big integers exact", async () => {
    const input = '\ufeff{"x": [12345678901234567890, "a"]}';
    const cwd = project({ "data.json": input });
    const expected = '12345678901234567890\n"a"\n';
    expect((await alidade(["eval", "json -> get(x) -> foreach"], { input })).stdout).toBe(expected);
    expect((await alidade(["eval", "json -> get(x) -> foreach", "data.json"], { cwd })).stdout).toBe(expected);
  });

  it.each([
    [["json -> lenn"], "^^^^"],
    [["json -> number"], "Step `number` failed"],
    [["json", "absent.json"], "Could not read absent.json"],
  ])("exits 2 for %j", async (args, message) => {
    const { status, stderr } = await alidade(["eval", ...args], { input: "{}" });
    expect(status).toBe(2);
    expect(stderr).toContain(message);
  });
});

describe("graph", () => {
  it("prints Mermaid, or the graph itself", async () => {
    const cwd = halfRightProject();
    expect((await alidade(["graph", "spec.yaml"], { cwd })).stdout).toMatch(/^flowchart[^]*solver/);
    expect((await alidade(["graph", "spec.yaml", "--json"], { cwd })).json().nodes).toMatchObject([{ kind: "agent" }]);
  });
});

describe("a spec's own plugin", () => {
  it("is listed after the default ones, and lends its functions to eval", async () => {
    const cwd = project({
      "spec.yaml": documents({ kind: "plugins", spec: { use: ["./mine.mjs"] } }),
      "mine.mjs": `export default { name: "mine", version: "1.2.0", contract: 1, functions: [{ name: "twice", run: (n) => n * 2 }] };`,
    });
    const { stdout } = await alidade(["plugins", "spec.yaml"], { cwd });
    expect(stdout).toMatch(/^@alidade\/plugins[^]*@alidade\/universe[^]*mine 1\.2\.0\n +functions +twice/);
    expect((await alidade(["eval", "json -> twice", "--spec", "spec.yaml"], { cwd, input: "21" })).stdout).toBe("42\n");
  });
});
