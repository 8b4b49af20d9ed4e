import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";

import { alidade, project, repositoryPath } from "#test/command.js";
import { task } from "#test/spec.js";
import { expect, it } from "vitest";

import { documents, halfRightProject, says, spec } from "./support.js";

it("`check` takes this folder, and `show`, `report` and `rescore` the last run", async () => {
  const cwd = halfRightProject();
  expect((await alidade(["check"], { cwd })).stdout).toContain("no mistakes in 1 spec and 2 tasks");
  const { runId } = (await alidade(["run", "spec.yaml", "--json"], { cwd })).json();
  for (const command of ["show", "report"]) expect((await alidade([command], { cwd })).stdout).toContain(runId);
  expect((await alidade(["rescore", "--json"], { cwd })).json().summary.passed).toBe(1);
});

it("`ask` takes a question without quotes", async () => {
  const cwd = project({ "spec.yaml": spec([says("Lima", "capital of Peru")]) });
  expect((await alidade(["ask", "spec.yaml", "capital", "of", "Peru"], { cwd })).stdout).toBe("Lima\n");
});

it("a suggested command names the program as the shell finds it", () => {
  const cwd = halfRightProject();
  const folder = repositoryPath("node_modules/.bin");
  const run = (env) => execFileSync(`${folder}/alidade`, ["run", "spec.yaml"], { cwd, env, stdio: "pipe" }).toString();
  const PATH = `${folder}${delimiter}${process.env.PATH}`;
  expect(run({ PATH })).toContain("happened: alidade show");
  expect(run({ PATH, npm_config_local_prefix: repositoryPath(), INIT_CWD: repositoryPath() })).toContain(
    "happened: node_modules/.bin/alidade show",
  );
});

it("a failed check says once what came and what was expected", async () => {
  const evaluators = [
    { func: "json -> get(city)", op: "=", value: "Lima" },
    { func: "lower", op: "contain", value: "lima" },
  ];
  const cwd = project({ "spec.yaml": spec([says("No idea")]), "tasks/a.json": { question: "Where?", evaluators } });
  const { stdout } = await alidade(["run", "spec.yaml"], { cwd });
  expect(stdout).toContain('json -> get(city): Step `json` failed. Expected JSON, but got "No idea".\n');
  expect(stdout).toContain('lower: Expected it to contain "lima", but `lower` gave "no idea".\n');
});

it("a tool that an allow-list or a step misnames is marked where it is written, before any trial", async () => {
  const steps = {
    each: { map: "question -> list", do: { tool: "eco_tool", server: "echo" } },
    ask: { agent: "solver" },
  };
  const text = spec([says("a")], {
    agent: { servers: [{ name: "calculator", tools: ["calculat"] }] },
    benchmark: { agent: "flow" },
    more: [{ kind: "workflow", spec: { name: "flow", type: "graph", config: { steps } } }],
  });
  const own = { use_specified_server: true, mcp_servers: [{ name: "date", tools: ["add_day"] }] };
  const files = {
    "spec.yaml": text,
    "tasks/a.json": task("q", "a"),
    "tasks/b.json": JSON.stringify(task("r", "a", own)),
  };
  const run = await alidade(["run", "spec.yaml", "--json"], { cwd: project(files) });
  const marks = run
    .json()
    .diagnostics.map(({ file, line, column, endColumn }) =>
      files[file].split("\n")[line - 1].slice(column - 1, endColumn - 1),
    );
  expect(run.status).toBe(2);
  expect(marks.sort()).toEqual(['"add_day"', '"calculat"', '{"tool":"eco_tool","server":"echo"}']);
});

it("`check --connect` lists each server's tools, and a run says why its repeats take turns", async () => {
  const config = {
    command: process.execPath,
    args: [repositoryPath("node_modules/@modelcontextprotocol/server-everything/dist/index.js")],
  };
  const cwd = project({
    "spec.yaml": spec([says("a")], {
      agent: { servers: [{ name: "echo" }, { name: "mine" }] },
      more: [{ kind: "server", spec: { name: "mine", type: "stdio", config } }],
    }),
    "tasks/a.json": task("q", "a"),
  });
  const { stdout } = await alidade(["check", "--connect"], { cwd });
  expect(stdout).toContain("echo: 1 tool, isolation shared\n  echo_tool\n");
  expect(stdout).toMatch(/mine: \d+ tools, isolation exclusive/);
  expect((await alidade(["run", "spec.yaml", "--repeat", "2"], { cwd })).stderr).toContain("run one at a time");
});

it("a server that never started is not a reason to resume", async () => {
  const broken = { name: "mine", type: "stdio", config: { command: "node", args: ["missing.mjs"] } };
  const text = `${spec([says("a")], { agent: { servers: [{ name: "mine" }] } })}\n---\n${documents({ kind: "server", spec: broken })}`;
  const { stdout, stderr } = await alidade(["run", "spec.yaml"], {
    cwd: project({ "spec.yaml": text, "tasks/a.json": task("q", "a") }),
  });
  expect(stdout + stderr).toContain("could not start");
  expect(stdout + stderr).not.toContain("--resume");
});
