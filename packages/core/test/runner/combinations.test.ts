import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

import { AlidadeError } from "@alidade/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";

import { numbered, task } from "#test/spec.js";
import { relay, setUp, spec, statuses, tool } from "./harness.js";

const flow = (config, type = "graph") => ({
  benchmark: { agent: "flow" },
  documents: [{ kind: "workflow", spec: { name: "flow", type, config } }],
});
const never = (signal) => delay(60_000, "late", { signal });
const refuse = () => {
  throw new AlidadeError("bad-request", "Not now.");
};
const outcomes = ({ trials }) => trials.map(({ status, stop }) => `${status} ${stop}`);

describe("resume", () => {
  test("gives equal calls of one turn their own results, whichever ended first", async () => {
    let [count, isDown] = [0, true];
    const { run, requests } = setUp({
      tasks: [task("q", "1 2")],
      tools: [tool("next", () => (++count === 1 ? delay(30, "1") : "2"))],
      script(_, { turn, results }) {
        if (turn === 0) return { calls: [{ call: "next" }, { call: "next" }] };
        if (turn === 1) return { call: "next" };
        return isDown ? refuse() : results.slice(0, 2).join(" ");
      },
    });
    await run();
    isDown = false;
    expect(statuses(await run({ resume: "last" }))).toEqual(["passed"]);
    expect(requests).toHaveLength(4);
  });

  test("refills a memory that the earlier try had only written", async () => {
    let isDown = true;
    const steps = {
      one: { agent: "agent" },
      two: { llm: "model", input: "one" },
      three: { agent: "agent", input: "two" },
    };
    const { run } = setUp({
      ...flow({ steps }),
      agent: { memory: { type: "ram" } },
      tasks: [task("q", "q first second")],
      script({ messages }) {
        const said = messages.slice(1).map(({ text }) => text);
        if (messages.length === 1) return isDown ? refuse() : "second";
        return said.at(-1) === "q" ? "first" : said.join(" ");
      },
    });
    await run();
    isDown = false;
    expect(statuses(await run({ resume: "last" }))).toEqual(["passed"]);
  });

  test("counts the time that the earlier try took", async () => {
    let isDown = true;
    const { run } = setUp({
      tasks: [task("q", "slept")],
      tools: [tool("sleep", () => delay(200, "slept"))],
      script: (request, state) => (state.turn > 0 && isDown ? refuse() : relay("sleep")(request, state)),
    });
    await run();
    isDown = false;
    expect((await run({ resume: "last" })).trials[0].ms).toBeGreaterThan(150);
  });

  test("keeps the ceiling on trials, and a cost limit that is not used up", async () => {
    const controller = new AbortController();
    const { run, events } = setUp({
      llm: { price: { input: 1, output: 0 } },
      tasks: numbered(8, (index) => task(`q${index}`, "a")),
      script: () => ({ text: "a", usage: { input: 1_000_000 } }),
    });
    const onEvent = ({ type }) => type === "trial.end" && controller.abort();
    await run({ maxCost: 3, concurrency: 1, signal: controller.signal, onEvent });
    expect(await run({ resume: "last" })).toMatchObject({ error: { code: "budget-spent" }, summary: { trials: 3 } });
    events.length = 0;
    expect(await run({ resume: "last" })).toMatchObject({ status: "finished", summary: { passed: 8 } });
    const order = events.filter(({ type }) => type.startsWith("trial.")).map(({ type }) => type);
    expect(order).toEqual(numbered(5, () => ["trial.start", "trial.end"]).flat());
  });
});

describe("replay", () => {
  test("with live tools tells the agent the recorded date", async () => {
    const { run, cwd } = setUp({ tasks: [task("q", "a")], script: () => "a" });
    const wide = spec().replace("function-call", "wide");
    writeFileSync(join(cwd, "bench.yaml"), wide);
    await run({ record: "r.jsonl" });
    const tomorrow = Date.now() + 86_400_000;
    vi.spyOn(Date, "now").mockReturnValue(tomorrow);
    onTestFinished(() => vi.restoreAllMocks());
    const later = setUp({ folder: cwd, script: refuse });
    expect(statuses(await later.run({ replay: "r.jsonl", live: "tools" }))).toEqual(["passed"]);
  });

  test("with a live model lets it remember its own words", async () => {
    let word = "old";
    const { run } = setUp({
      ...flow({ agents: ["agent", "agent"] }, "chain"),
      agent: { memory: { type: "ram" } },
      tasks: [task("q", "new")],
      script: ({ messages }) => (messages.length > 2 ? messages[2].text : word),
    });
    await run({ record: "r.jsonl" });
    word = "new";
    expect(statuses(await run({ replay: "r.jsonl", live: "model" }))).toEqual(["passed"]);
  });

  test("of a time limit that cut one of several calls is a time limit", async () => {
    const { run } = setUp({
      tasks: [task("q", "a")],
      tools: [tool("slow", (_, { signal }) => never(signal)), tool("fast", () => "done")],
      script: () => ({ calls: [{ call: "slow" }, { call: "fast" }] }),
    });
    expect(outcomes(await run({ record: "r.jsonl", timeLimit: 0.3 }))).toEqual(["failed time-limit"]);
    expect(outcomes(await run({ replay: "r.jsonl" }))).toEqual(["failed time-limit"]);
    expect(outcomes(await run({ replay: "r.jsonl", timeLimit: 100 }))).toEqual(["errored error"]);
  });

  test("of a failed trial is a miss once the workflow would go on", async () => {
    const looping = (loop) =>
      flow({ steps: { tries: { loop, must_finish: true, until: "{{ false }}", steps: { ask: { agent: "agent" } } } } });
    const { run, cwd } = setUp({ ...looping(1), tasks: [task("q", "a")], script: () => "a" });
    expect(outcomes(await run({ record: "r.jsonl" }))).toEqual(["failed step-limit"]);
    writeFileSync(join(cwd, "bench.yaml"), spec(looping(2)));
    expect((await run({ replay: "r.jsonl" })).trials[0].error?.code).toBe("replay-miss");
  });

  test("meets a token limit as the run did, whichever branch ended first", async () => {
    const steps = {
      dear: { llm: "model", prompt: "dear" },
      one: { llm: "model", prompt: "one" },
      two: { llm: "model", input: "one" },
    };
    const { run } = setUp({
      ...flow({ steps }),
      tasks: [task("q", "a")],
      script: (_, { question }) => ({ text: "a", ...(question === "dear" && { delay: 0.1, usage: { input: 5000 } }) }),
    });
    const recorded = outcomes(await run({ record: "r.jsonl", tokenLimit: 1000 }));
    expect(outcomes(await run({ replay: "r.jsonl" }))).toEqual(recorded);
  });

  test("finds its trials under other `models`", async () => {
    const { run } = setUp({ tasks: [task("q", "a")], tools: [tool("read", () => "a")], script: relay("read") });
    await run({ record: "two.jsonl", models: ["fake/x", "fake/y"] });
    await run({ record: "one.jsonl" });
    expect(statuses(await run({ replay: "two.jsonl", models: ["fake/y"] }))).toEqual(["passed"]);
    for (const replay of ["one.jsonl", "two.jsonl"]) {
      const { summary } = await run({ replay, live: "model", models: ["fake/v", "fake/w"], repeat: 2 });
      expect(summary).toMatchObject({ trials: 4, passed: 4 });
    }
  });

  test("that misses leaves the recording that it would replace", async () => {
    let text = "before";
    const { run, cwd } = setUp({
      tasks: [task("q", "before")],
      tools: [tool("read", () => text)],
      script: relay("read"),
    });
    await run({ record: "r.jsonl" });
    const recording = readFileSync(join(cwd, "r.jsonl"), "utf8");
    text = "after";
    expect(statuses(await run({ replay: "r.jsonl", record: "r.jsonl", live: "tools" }))).toEqual(["errored"]);
    expect(readFileSync(join(cwd, "r.jsonl"), "utf8")).toBe(recording);
  });
});

test("a cost limit holds when a cheap agent has a dear judge", async () => {
  const judge = { name: "judge", type: "fake", price: { input: 1, output: 0 }, config: { model_name: "dear" } };
  const { run, runtime } = setUp({
    llm: { price: { input: 0, output: 0 } },
    documents: [{ kind: "llm", spec: judge }],
    benchmark: { judge: "judge" },
    tasks: numbered(40, (index) => ({ question: `q${index}`, evaluators: [{ func: "raw", op: "judge", value: "a" }] })),
    script: ({ responseSchema }) =>
      responseSchema ? { text: '{"reasoning": "", "verdict": "pass"}', usage: { input: 1_000_000 }, delay: 0.05 } : "a",
  });
  await run({ maxCost: 2 });
  expect((await (await runtime.store()).run("last")).spent).toBe(2);
});

test("a cost limit buys verdicts, not a start on every trial", async () => {
  const { run } = setUp({
    llm: { price: { input: 1, output: 0 } },
    tasks: numbered(60, (index) => task(`q${index}`, "a")),
    tools: [tool("write", () => delay(10, "done"), false)],
    script: (_, { turn }) => ({ ...(turn < 2 ? { call: "write" } : { text: "a" }), usage: { input: 1_000_000 } }),
  });
  expect((await run({ maxCost: 30 })).summary.passed).toBeGreaterThanOrEqual(9);
});

test("a permission that fits no tool is pointed out", async () => {
  const permissions = ["wipe_al", "wipe_.*"].map((name) => ({ tool: name, action: "reject" }));
  const { run, events } = setUp({
    agent: { servers: [{ name: "kit", permissions }] },
    tasks: [task("q", "a")],
    tools: [tool("wipe_all", () => "")],
    script: () => "a",
  });
  await run();
  expect(events.filter(({ code }) => code === "idle-permission").map(({ message }) => message)).toEqual([
    expect.stringMatching(/`wipe_al` fits no tool.*`wipe_all`/),
  ]);
});

test("a workflow that halts gives its reason in the result", async () => {
  const { run } = setUp({
    ...flow({ steps: { pick: { switch: "question", cases: { a: { text: "a" } } } } }),
    tasks: [task("b", "a")],
    script: refuse,
  });
  expect((await run()).trials[0].checks[0].reason).toBe("The step `pick` has no case for `b`.");
});
