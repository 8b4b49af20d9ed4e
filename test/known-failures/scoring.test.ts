import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "vitest";

import { benchmark, call, calls, manyTasks, shared, task } from "./support.js";

const numberOf = ({ question }) => Number(/\d+/.exec(question)[0]);

test("row 33: errors stay in the denominator, are labelled, and are never graded", async () => {
  const bench = await benchmark({
    llm: { max_retries: 0 },
    tasks: manyTasks(10),
    script: {
      "*": (request) =>
        numberOf(request) < 6 ? "done" : numberOf(request) < 8 ? "wrong" : { status: 500, error: "done" },
    },
  });
  const { status, stdout } = await bench.command(["run", "spec.yaml"]);
  expect(status).toBe(3);
  expect(stdout).toMatch(/60(\.0)?%[^]*75(\.0)?%/);
  const shown = (await bench.command(["show", "last", "--json"])).json();
  expect(shown.summary).toMatchObject({ passed: 6, failed: 2, errored: 2 });
  expect(shown.trials.filter((one) => one.status === "errored")).toMatchObject(
    Array(2).fill({ answer: null, checks: [{ status: "errored" }] }),
  );
});

test("row 33: words in a web page or a broken reply are not taken for the cause of a failure", async () => {
  const page = "<!DOCTYPE html><p>Compare models by context length.";
  const bench = await benchmark({
    llm: { max_retries: 0 },
    script: { page: [{ body: page }], broken: [{ text: "A context window is", finish: "error" }] },
  });
  expect((await bench.run()).trials).toMatchObject(Array(2).fill({ error: { code: "unavailable" } }));
});

test("rows 33 and 34: a broken set-up, judge or op errors its trial, and a rescore needs no new answer", async () => {
  const plugin = (body) => `export default { name: "broken", contract: 1,
    ops: [{ name: "loops", run() { ${body} } }, { name: "throws", run() { throw new Error("bug"); } }],
    prepares: [{ name: "fails", run() { throw new Error("no database"); } }] };`;
  const checked = (op, more) => task(op, { evaluators: [{ func: "raw", op, ...more }] });
  const bench = await benchmark({
    documents: [["plugins", { use: ["./plugin.mjs"] }]],
    files: { "plugin.mjs": plugin("for (;;);") },
    tasks: [
      task("set-up", { prepares: [{ prepare_func: "fails" }] }),
      checked("loops"),
      checked("throws"),
      checked("judge", { value: "It is done." }),
    ],
    script: { "*": [] },
  });
  const run = await bench.run("--judge", "chat-model");
  expect(run.summary).toMatchObject({ errored: 4 });
  expect(bench.requests("set-up")).toEqual([]);
  expect(run.trial("loops")).toMatchObject({ answer: "done", checks: [{ status: "errored" }] });

  writeFileSync(join(bench.cwd, "plugin.mjs"), plugin("return { passed: true };"));
  expect((await bench.command(["rescore", "last", "--json"])).json().summary).toMatchObject({ passed: 1, errored: 3 });
  expect(bench.requests("loops")).toHaveLength(1);
});

test("rows 32 and 35: tasks and checks are separate figures, and an unknown price is not zero", async () => {
  const evaluators = ["done", "other"].map((value) => ({ func: "raw", op: "=", value }));
  const bench = await benchmark({
    llm: { model_name: "my-own-model" },
    script: { go: [] },
    tasks: [task("go", { evaluators })],
  });
  const { stdout } = await bench.command(["run", "spec.yaml"]);
  expect(stdout).toMatch(/\b0(\.0)?%/);
  expect(stdout).toMatch(/checks.*50(\.0)?%|50(\.0)?%.*checks/i);
  expect(stdout).toMatch(/unknown/);
  expect(stdout).not.toContain("$0");
});

test("row 36: repeats differ, also in a replay, and an error under HTTP 200 is not kept as a reply", async () => {
  const bench = await benchmark({
    script: { go: ({ index }) => (index === 0 ? { body: { error: { message: "Overloaded." } } } : `answer ${index}`) },
  });
  const answers = ({ trials }) => trials.map(({ answer }) => answer);
  const live = await bench.run("--repeat", "3", "--record", "recording.jsonl");
  expect(answers(live).sort()).toEqual(["answer 1", "answer 2", "answer 3"]);
  expect(readFileSync(join(bench.cwd, "recording.jsonl"), "utf8")).not.toContain("Overloaded");
  expect(answers(await bench.run("--replay", "recording.jsonl"))).toEqual(answers(live));
  expect(bench.requests("go")).toHaveLength(4);
  expect((await bench.command(["report", "last", "--format", "md"])).stdout).toMatch(/replay|recording/i);
});

test("row 37: a resume refuses other settings and names them, and more repeats add only new trials", async () => {
  const bench = await benchmark({ script: { go: [] } });
  await bench.run();
  for (const [changes, named] of [
    [{ llm: { model_name: "gpt-5-mini" } }, "gpt-5-mini"],
    [{ llm: { seed: 7 }, agent: { max_iterations: 3 } }, /seed[^]*max_iterations|max_iterations[^]*seed/],
  ]) {
    writeFileSync(join(bench.cwd, "spec.yaml"), bench.spec(changes));
    const refused = await bench.run("--resume", "last", "--repeat", "2");
    expect([refused.status, refused.error.message]).toEqual([2, expect.stringMatching(named)]);
  }
  writeFileSync(join(bench.cwd, "spec.yaml"), bench.spec());
  expect((await bench.run("--resume", "last", "--repeat", "3")).summary.passed).toBe(3);
  expect(bench.requests("go")).toHaveLength(3);
});

test("row 38: finished trials survive a kill, a killed resume and a torn log", async () => {
  let running;
  const bench = await benchmark({
    tasks: manyTasks(10),
    script: { "*": (request) => void (numberOf(request) === 5 && running?.child.kill("SIGKILL")) },
  });
  for (const start of [["spec.yaml"], ["--resume", "last"]]) {
    running = bench.command(["run", ...start, "--concurrency", "1"]);
    expect((await running).status).toBe(null);
  }
  running = undefined;
  appendFileSync(join(bench.cwd, ".alidade/alidade.db-wal"), "half a fra");
  expect((await bench.run("--resume", "last")).summary).toMatchObject({ trials: 10, passed: 10 });
  for (const { question } of manyTasks(5)) expect(bench.requests(question)).toHaveLength(1);
});

test("row 39: a server's changed tools are flagged by resume and compare, and @latest by check", async () => {
  const schema = (type) => ({ type: "object", properties: { id: { type } } });
  const bench = await benchmark({
    servers: { box: shared("schemas=schemas.json") },
    files: { "schemas.json": { find: schema("string"), drop: schema("string") } },
    script: { go: [calls(call("box__find"))] },
  });
  const first = await bench.run();
  writeFileSync(join(bench.cwd, "schemas.json"), JSON.stringify({ find: schema("number") }));
  const resumed = await bench.run("--resume", "last", "--repeat", "2");
  expect([resumed.status, resumed.error.message]).toEqual([2, expect.stringMatching(/box.*tools|tools.*box/)]);
  await bench.run();
  expect((await bench.command(["compare", first.runId, "last"])).stdout).toMatch(/box.*tools|tools.*box/);

  writeFileSync(
    join(bench.cwd, "spec.yaml"),
    bench.spec({ servers: { box: { command: "npx", args: ["some-server@latest"] } } }),
  );
  const { diagnostics } = (await bench.command(["check", "spec.yaml", "--json"])).json();
  expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("@latest") }]);
});
