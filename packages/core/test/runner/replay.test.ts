import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { defineOp } from "@alidade/core";
import { project } from "#test/command.js";
import { jsonLines, numbered, task } from "#test/spec.js";
import { describe, expect, it } from "vitest";

import { relay, setUp, statuses, tool } from "./harness.js";

const never = () => {
  throw new Error("This must not be called.");
};
const shout = tool("shout", ({ text }) => /q\d+/.exec(text)[0].toUpperCase());
const tasks = [...numbered(8, (index) => task(`q${index}`, `Q${index}`)), task("q8", "wrong")];
const verdicts = ({ trials }) =>
  trials.map(({ task, status, answer, checks, usage }) => ({ task, status, answer, checks, usage }));

async function recorded(more = {}) {
  const first = setUp({ tools: [shout], tasks, script: relay("shout"), ...more });
  const result = await first.run({ record: "run.jsonl" });
  const folder = project();
  for (const name of ["run.jsonl", "bench.yaml", "tasks.jsonl"]) cpSync(join(first.cwd, name), join(folder, name));
  return { ...first, result, folder, text: readFileSync(join(folder, "run.jsonl"), "utf8") };
}

describe("record and replay", () => {
  it("gives the same verdicts in another folder, calling neither model nor server", async () => {
    const { result, folder } = await recorded();
    const { run, runtime } = setUp({ folder, script: never, server: { tools: never } });
    expect(verdicts(await run({ replay: "run.jsonl", concurrency: 1 }))).toEqual(verdicts(result));
    expect((await (await runtime.store()).run("last")).spent).toBe(0);
  });

  it("finds each task after an edit has moved it to another line", async () => {
    const { result, folder } = await recorded();
    writeFileSync(join(folder, "tasks.jsonl"), `\n${jsonLines(tasks.toReversed())}`);
    const { trials } = await setUp({ folder, script: never, server: { tools: never } }).run({ replay: "run.jsonl" });
    const outcome = ({ status, answer }) => [status, answer];
    expect(trials.map(outcome).reverse()).toEqual(result.trials.map(outcome));
  });

  it("writes the same file at any concurrency", async () => {
    const { run, text, cwd } = await recorded();
    await run({ record: "run.jsonl", concurrency: 1 });
    expect(readFileSync(join(cwd, "run.jsonl"), "utf8")).toBe(text);
  });

  it("gives each attempt its own replies (known failure 36)", async () => {
    let count = 0;
    const { run } = setUp({ tasks: [task("q", "1")], script: () => String(count++) });
    const first = await run({ repeat: 3, record: "run.jsonl" });
    expect(new Set(first.trials.map(({ answer }) => answer)).size).toBe(3);
    expect(verdicts(await run({ replay: "run.jsonl" }))).toEqual(verdicts(first));
    expect(count).toBe(3);
  });

  it("shows the difference on a miss, and never calls the model", async () => {
    const { folder } = await recorded();
    writeFileSync(join(folder, "tasks.jsonl"), jsonLines([task("q0 please", "Q0"), tasks[1]]));
    const { run, requests } = setUp({ folder, script: never });
    const result = await run({ replay: "run.jsonl" });
    expect(statuses(result)).toEqual(["errored", "passed"]);
    expect(result.trials[0].error).toEqual({
      code: "replay-miss",
      message: expect.stringMatching(/recorded: .*q0.*\n +now: .*q0 please/),
    });
    expect(requests).toHaveLength(0);
  });

  it("replays one side against the other", async () => {
    const { result, folder } = await recorded();
    const changed = tool("shout", ({ text }) => (text.includes("q1") ? "changed" : shout.run({ text })));
    const liveTools = await setUp({ folder, tools: [changed], script: never }).run({
      replay: "run.jsonl",
      live: "tools",
    });
    expect(statuses(liveTools)).toEqual(statuses(result).with(1, "errored"));
    const liveModel = setUp({ folder, script: relay("shout"), server: { tools: never } });
    expect(statuses(await liveModel.run({ replay: "run.jsonl", live: "model" }))).toEqual(statuses(result));
    expect(liveModel.requests).toHaveLength(18);
  });

  it("moves the trial's folder, and replays the clock", async () => {
    const fresh = defineOp({
      name: "before",
      run: async (limit, { now }) => ({ passed: (await now()).getTime() <= Number(limit) }),
    });
    const { result, folder, text } = await recorded({
      plugin: { ops: [fresh] },
      tasks: [task("q1 in {{trial.dir}}", "Q1"), { question: "time", evaluators: [{ func: "raw", op: "before" }] }],
      script: (request, state) => (state.question.includes("time") ? "99999999999999" : relay("shout")(request, state)),
    });
    expect(text).toContain("q1 in [path:trial]");
    const replayed = setUp({ folder, plugin: { ops: [fresh] }, script: never });
    expect(verdicts(await replayed.run({ replay: "run.jsonl" }))).toEqual(verdicts(result));
    expect(replayed.events.find(({ name }) => name === "clock").replayed).toBe(true);
  });

  it("ends a trial that ran out of time in the same way", async () => {
    const { run } = setUp({ tasks: [task("q", "a")], script: () => ({ text: "a", delay: 60 }) });
    await run({ timeLimit: 0.05, record: "run.jsonl" });
    expect((await run({ replay: "run.jsonl" })).trials[0]).toMatchObject({
      status: "failed",
      stop: "time-limit",
    });
  });

  it("reads a file saved with a byte-order mark and CRLF, and names the line of a damaged one", async () => {
    const { run, text, cwd, result } = await recorded();
    const replay = (content) => (writeFileSync(join(cwd, "other.jsonl"), content), run({ replay: "other.jsonl" }));
    expect(verdicts(await replay(`\uFEFF${text.replaceAll("\n", "\r\n")}`))).toEqual(verdicts(result));
    await expect(replay(text.split("\n").slice(0, 5).join("\n"))).rejects.toThrow(
      "other.jsonl:5: The recording is cut off",
    );
    await expect(replay(text.split("\n").with(2, "<<<<<<< HEAD").join("\n"))).rejects.toThrow(
      "other.jsonl:3: This line is not JSON",
    );
    await expect(replay(text.replace('"version":1', '"version":2'))).rejects.toThrow(/version 2.*Upgrade/);
  });

  it("never records over a file that is not a recording", async () => {
    const { run, requests } = setUp({ tasks, script: never });
    await expect(run({ record: "tasks.jsonl" })).rejects.toMatchObject({ code: "cannot-record", invalidInput: true });
    expect(requests).toHaveLength(0);
  });
});

describe("rescore", () => {
  it("grades stored answers with today's tasks and the recorded look-ups", async () => {
    const prices = { a: "1", b: "1" };
    const price = defineOp({
      name: "price",
      run: async (actual, { expected, lookUp }) => ({
        passed: actual === (await lookUp("price", expected, async () => prices[expected])),
      }),
    });
    const priced = (value) => ({ question: "q", evaluators: [{ func: "raw", op: "price", value }] });
    const { run, runtime, cwd, requests } = setUp({
      plugin: { ops: [price] },
      tasks: [task("q", "typo"), priced("a"), priced("a")],
      script: () => "1",
    });
    const first = await run();
    expect(statuses(first)).toEqual(["failed", "passed", "passed"]);
    prices.a = "2";
    writeFileSync(join(cwd, "tasks.jsonl"), jsonLines([task("q", "1"), priced("a"), priced("b")]));

    const again = await runtime.rescore(first.runId);
    expect(statuses(again)).toEqual(["passed", "passed", "errored"]);
    expect(again.trials[0].usage).toEqual(first.trials[0].usage);
    expect(statuses(await runtime.rescore(first.runId, { live: true }))).toEqual(["passed", "failed", "passed"]);
    expect(statuses(await runtime.result(first.runId))).toEqual(statuses(first));
    expect(requests).toHaveLength(3);
  });

  it("calls the judge only for a changed check, and never the model under test", async () => {
    const judged = (value) => ({ question: "q", evaluators: [{ func: "raw", op: "judge", value }] });
    const { run, runtime, cwd, events } = setUp({
      benchmark: { judge: "model" },
      tasks: [judged("a"), judged("b")],
      script: ({ responseSchema }) => (responseSchema ? JSON.stringify({ reasoning: "Same.", verdict: "pass" }) : "a"),
    });
    expect(statuses(await run({ models: ["fake/candidate"] }))).toEqual(["passed", "passed"]);
    expect(
      events.filter(({ type, path }) => type === "model" && path.startsWith("checks")).map(({ model }) => model),
    ).toEqual(["fake", "fake"]);
    writeFileSync(join(cwd, "tasks.jsonl"), jsonLines([judged("a"), judged("c")]));
    const paid = [];
    await runtime.rescore("last", {
      onEvent: (event) => event.type === "model" && !event.replayed && paid.push(event.path),
    });
    expect(paid).toEqual(["checks/1"]);
  });
});

describe("secrets (known failure 40)", () => {
  const env = {
    DB_PASSWORD: "postgres",
    SERVICE_API_KEY: "sk-live/4f9a8b7c6d5e",
    DATABASE_URL: "postgres://me:p%40ss-w0rd-1234@db/x",
  };
  const leak = tool("leak", () => `postgres sk-live/4f9a8b7c6d5e ?key=sk-live%2F4f9a8b7c6d5e p@ss-w0rd-1234`);
  const parts = {
    env,
    tools: [leak],
    server: { needs: { variables: [{ name: "DB_PASSWORD" }] } },
    tasks: [
      {
        question: "Which engine, postgres or another?",
        evaluators: [{ func: "raw", op: "contain", value: "postgres sk-" }],
      },
    ],
    script: relay("leak"),
  };

  it("reach no output, and change no verdict on a run, a rescore or a replay", async () => {
    const { result, runtime, events, text, cwd, run } = await recorded(parts);
    const again = [await runtime.rescore("last"), await run({ replay: "run.jsonl" })];
    expect([result, ...again].map(statuses)).toEqual([["passed"], ["passed"], ["passed"]]);
    await runtime.close();
    const written = [
      text,
      JSON.stringify([events, result, again]),
      readFileSync(join(cwd, ".alidade/alidade.db"), "latin1"),
    ].join();
    expect(written).not.toMatch(/postgres|4f9a8b7c6d5e|w0rd/);
    expect(result.trials[0].answer).toContain("[secret:DB_PASSWORD] [secret:SERVICE_API_KEY]");
  });

  it("make a rescore error, not fail, where they are not set", async () => {
    const { cwd } = await recorded(parts);
    const [trial] = (await setUp({ ...parts, folder: cwd, env: {} }).runtime.rescore("last")).trials;
    expect(trial).toMatchObject({ status: "errored", error: { message: expect.stringContaining("DB_PASSWORD") } });
  });
});
