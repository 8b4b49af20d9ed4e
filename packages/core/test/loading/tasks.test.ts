import { join } from "node:path";

import { loadProgram } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { project } from "#test/command.js";

import { AGENT, benchmark, compiled, load, marked, mistakes, servicesIn, TASK } from "./support.js";

const withTask = (task, name = "t.json") => ({
  "spec.yaml": benchmark(name),
  [name]: typeof task === "string" ? task : { ...TASK, ...task },
});
const tasksOf = async (files, options) => (await compiled(files, options)).benchmarks[0].tasks;
const idsOf = async (files, options) => (await tasksOf(files, options)).map(({ id }) => id);
const line = JSON.stringify(TASK);

describe("task files", () => {
  it("are JSON, JSON Lines or YAML, and hash by content", async () => {
    const yaml = "evaluators: [{ op: '=', func: raw, value: Paris }]\nquestion: Capital of France?\n";
    const tasks = await tasksOf({
      "spec.yaml": `${benchmark("./tasks/*", "tasks/b.json", "list.json")}`,
      "tasks/a.jsonl": `${line}\n\n${line}\n`,
      "tasks/b.json": TASK,
      "tasks/c.yaml": yaml,
      "tasks/d.yml": `${yaml}---\n${yaml}`,
      "tasks/notes.txt": "not a task",
      "list.json": `[${line},${line}]`,
    });
    expect(tasks.map(({ id }) => id)).toEqual([
      ...["tasks/a.jsonl#1", "tasks/a.jsonl#3", "tasks/b.json", "tasks/c.yaml", "tasks/d.yml#1", "tasks/d.yml#4"],
      ...["list.json#1", `list.json#1:${line.length + 3}`],
    ]);
    expect(new Set(tasks.map(({ question }) => question)).size).toBe(1);
  });

  it("may be written in the spec", async () => {
    expect(await idsOf({ "spec.yaml": `${AGENT}kind: benchmark\nspec:\n  tasks:\n    - ${line}\n` })).toEqual([
      "spec.yaml#10",
    ]);
  });

  it.each(["t.json", "t.jsonl", "t.yaml"])("keep big integers and `__proto__` in %s", async (name) => {
    const text =
      '{"question": "q", "evaluators": [{"func": "json", "op": "=", "value": {"__proto__": 9007199254740993}}]}';
    const [{ checks }] = await tasksOf(withTask(text, name));
    expect(Object.entries(checks[0].value)).toEqual([["__proto__", 9007199254740993n]]);
  });

  it("resolve from the spec's folder, the working directory, folders above and MCP-Universe's prefix", async () => {
    const spec = "a/b/spec.yaml";
    const prefixed = "mcpuniverse/benchmark/configs/deep/t.json";
    const { program, cwd } = await load(
      {
        [spec]: benchmark("near.json", "cwd.json", "b/up.json", prefixed, "x/bare.json", "odd [1].json"),
        ...Object.fromEntries(
          ["a/b/near.json", "near.json", "cwd.json", "a/cwd.json", "a/b/up.json", "a/deep/t.json"].map((path) => [
            path,
            TASK,
          ]),
        ),
        "mcpuniverse/benchmark/configs/x/bare.json": TASK,
        "a/b/odd [1].json": TASK,
      },
      { spec },
    );
    expect(program.benchmarks[0].tasks.map(({ directory }) => directory)).toEqual(
      ["a/b", "", "a/b", "a/deep", "mcpuniverse/benchmark/configs/x", "a/b"].map((path) => join(cwd, path)),
    );
    expect(await mistakes({ [spec]: benchmark("up/*.json"), "a/up/t.json": TASK }, { spec })).toEqual([
      'empty-glob: "up/*.json"',
    ]);
  });

  it("that are missing get a suggestion, or one report for a whole folder", async () => {
    const gone = [1, 2, 3, 4, 5].map((index) => `gone/${index}.json`);
    const { diagnostics } = await load({
      "spec.yaml": benchmark("tasks/pariss.json", "tasks", ...gone),
      "tasks/paris.json": TASK,
    });
    expect(diagnostics).toMatchObject([
      { code: "missing-file", suggestion: "tasks/paris.json" },
      { code: "missing-file", suggestion: "tasks/*.json" },
      { code: "missing-file", message: expect.stringContaining("5 task files") },
    ]);
  });

  it("may exist only in an overlay", async () => {
    const cwd = project();
    const overlay = new Map(["saved/a.json", "saved/b.json", "c/d.json"].map((name) => [join(cwd, name), line]));
    const { program } = await loadProgram(
      { text: benchmark("saved/*.json", "c/d.json") },
      { overlay },
      servicesIn(cwd),
    );
    expect(program.benchmarks[0].tasks.map(({ id }) => id)).toEqual(["saved/a.json", "saved/b.json", "c/d.json"]);
  });

  it("are not read for a caller that only asks", async () => {
    expect((await compiled({ "spec.yaml": benchmark("gone.json") }, { withoutTasks: true })).benchmarks).toEqual([]);
  });
});

describe("a task", () => {
  it("expands variables in its question, value and op_args, but no secret", async () => {
    const task = {
      question: "{{CITY}} {{API_KEY}}",
      evaluators: [{ func: "json", op: "=", value: { "{{CITY}}": ["{{ CITY }}"] } }],
    };
    const variables = { CITY: "Paris", API_KEY: "hunter2" };
    const result = await load(withTask(task), { variables });
    expect(marked(result)).toEqual(["warning secret-in-task: {{API_KEY}}"]);
    expect(result.program.benchmarks[0].tasks).toMatchObject([
      { question: "Paris {{API_KEY}}", checks: [{ value: { "{{CITY}}": ["Paris"] } }] },
    ]);
    expect(await tasksOf(withTask({ ...task, literal: true }), { variables })).toMatchObject([
      { question: task.question, variables: [] },
    ]);
  });

  it("leaves a variable that holds a URL's password", async () => {
    const variables = { DATABASE_URL: "postgres://me:hunter2@db/x" };
    expect(await mistakes(withTask({ question: "Use {{DATABASE_URL}}" }), { variables })).toEqual([
      "warning secret-in-task: {{DATABASE_URL}}",
    ]);
  });

  it("lists an unset variable, and leaves template syntax alone", async () => {
    const question = "{{OWNER}}: {% if x %}{# c #}{{ user.name }} {{ item }} {{";
    const [task] = (await load(withTask({ question }))).program.benchmarks[0].tasks;
    expect(task.question).toBe(question);
    expect(task.variables).toMatchObject([{ name: "OWNER", isSet: false, location: { file: "t.json", line: 2 } }]);
  });

  it("minds its servers only when it uses them", async () => {
    const mcp_servers = [{ name: "wether" }];
    expect((await tasksOf(withTask({ mcp_servers })))[0].servers).toBeUndefined();
    expect(await mistakes(withTask({ mcp_servers, use_specified_server: true }))).toEqual(['unknown-server: "wether"']);
  });

  it("types its checks: a sample warns, and a schema refuses", async () => {
    const evaluators = [{ func: "json -> get(nmae)", op: "=", value: "x" }];
    const output_schema = { type: "object", properties: { name: { type: "string" } }, additionalProperties: false };
    expect((await load(withTask({ evaluators, output_format: { name: "<name>" } }))).diagnostics).toMatchObject([
      { severity: "warning", suggestion: "name" },
    ]);
    expect((await load(withTask({ evaluators, output_schema }))).diagnostics).toMatchObject([
      { severity: "error", suggestion: "name" },
    ]);
  });

  it("keeps its actions, with a cleanup that no plugin defines as a tool", async () => {
    const [task] = await tasksOf(
      withTask({
        evaluators: [{ func: "raw", op: "test.ask", op_args: { llm: "model" } }],
        prepares: [{ prepare_func: "seed", prepare_args: { rows: 2 } }],
        cleanups: [
          {
            server: "hub",
            tool: "create",
            cleanup_func: "delete_repository",
            cleanup_args: { id: "$return -> get(id)" },
          },
          { server: "weather", cleanup_func: "reset", cleanup_args: { context: "$Literal" } },
        ],
      }),
    );
    expect(task).toMatchObject({
      checks: [{ llms: ["model"] }],
      prepares: [{ name: "seed", args: { rows: 2 } }],
      cleanups: [
        { name: "delete_repository", args: { id: "$return -> get(id)" } },
        { tool: "", name: "reset" },
      ],
    });
  });

  it.each([
    [{ evaluators: [] }, "no-checks: []"],
    [{ question: "" }, 'invalid-value: ""'],
    [{ evaluators: [{ func: "raw", op: "=", vaule: 1 }] }, 'unknown-key: "vaule"'],
    [{ evaluators: [{ func: "raw", op: "test.evne" }] }, 'unknown-op: "test.evne"'],
    [{ evaluators: [{ func: "raw", op: "mcpmark.notion.verify" }] }, 'unsupported: "mcpmark.notion.verify"'],
    [{ evaluators: [{ func: "raw", op: "test.ask", op_args: { llm: "modle" } }] }, 'unknown-reference: "modle"'],
    [{ evaluators: [{ func: "raw", op: "test.ask", op_args: { dayz: 1 } }] }, 'warning unknown-key: "dayz"'],
    [{ evaluators: [{ func: "raw", op: "test.ask", op_args: { days: "{{N}}" } }] }, "warning unset-variable: {{N}}"],
    [{ prepares: [{ prepare_func: "sead" }] }, 'unknown-action: "sead"'],
    [{ prepares: [{ prepare_func: "seed", prepare_args: { rows: "some" } }] }, 'wrong-type: "some"'],
    [{ cleanups: [{ server: "nowhere", cleanup_func: "reset" }] }, 'unknown-server: "nowhere"'],
    [{ output_schema: { type: "obejct" } }, 'invalid-schema: "obejct"'],
    [{ use_specifed_server: true }, 'warning unknown-key: "use_specifed_server"'],
    ['{"question": "a", "question": "b", "evaluators": [{"func": "json"}]}', 'duplicate-key: "question"'],
    ['{"question": "a",\n}', "json-syntax: ,"],
    ["3", "not-a-task: 3"],
  ])("marks the mistake in %j", async (task, expected) => {
    expect(await mistakes(withTask(task))).toEqual([expected]);
  });

  it("reports each bad line of JSON Lines", async () => {
    const { diagnostics } = await load(withTask(`${line}\n{"question": }\n${line}\n{"question": "q"}\n`, "t.jsonl"));
    expect(diagnostics.map(({ code, line }) => [code, line])).toEqual([
      ["json-syntax", 2],
      ["no-checks", 4],
    ]);
  });

  it("tries its examples, leaving out checks that reach outside", async () => {
    const evaluators = [{ func: "json -> get(n)", op: "test.even" }];
    const examples = { pass: [{ n: 2 }, '{"n": 3}'], fail: ["prose", '{"n": 4}'] };
    expect(await mistakes(withTask({ evaluators, examples }))).toEqual([
      String.raw`example-fails: "{\"n\": 3}"`,
      String.raw`example-passes: "{\"n\": 4}"`,
    ]);
    const outside = [
      { func: "raw", op: "test.ask" },
      { func: "calls -> len", op: ">", value: 0 },
    ];
    expect(await mistakes(withTask({ evaluators: [...evaluators, ...outside], examples }))).toEqual([
      String.raw`example-fails: "{\"n\": 3}"`,
    ]);
  });
});

describe("a mistake inside a pipeline", () => {
  it.each([
    ["t.json", String.raw`"json\u0020->\n get(\"\u57ce\ud83d\ude00\") -> lenn"`],
    ["t.yaml", "json -> get(a)\n      -> lenn -> raw"],
    ["t.yaml", "'json -> get(it''s) -> lenn'"],
    ["t.yaml", String.raw`"json -> get(\U0001F600\x41)` + '\\\n      -> lenn"'],
    ["t.yaml", "|\n      json\n        -> get(a)\n\n      -> lenn\n"],
    ["t.yaml", ">- # folded\r\n      json -> get(城市)\r\n      -> lenn\r\n"],
  ])("is marked exactly in %s: %j", async (name, func) => {
    const text =
      name === "t.json"
        ? `{"question": "q", "evaluators": [{"func": ${func}}]}`
        : `question: q\nevaluators:\n  - func: ${func}`;
    expect(await mistakes(withTask(text, name))).toEqual(["unknown-function: lenn"]);
  });
});
