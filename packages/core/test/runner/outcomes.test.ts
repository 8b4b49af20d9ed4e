import { setTimeout as delay } from "node:timers/promises";

import { AlidadeError, conversationOf, defineAgent, defineOp, definePrepare, ref, z } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { numbered, task } from "#test/spec.js";
import { relay, setUp, statuses, tool } from "./harness.js";

const outage = () => new AlidadeError("unavailable", "500 from the provider", { retryable: true });

describe("outcomes", () => {
  it("keeps passed, failed and errored apart, and never grades an error (known failure 33)", async () => {
    const { run } = setUp({
      tasks: [
        ...numbered(6, () => task("right", "yes")),
        task("wrong", "no"),
        task("wrong", "no"),
        ...numbered(2, () => task("down", "500 from the provider")),
      ],
      script(_, { question }) {
        if (question.includes("down")) throw outage();
        return "yes";
      },
    });
    const result = await run();
    expect(result.status).toBe("finished");
    expect(result.summary).toEqual({ trials: 10, passed: 6, failed: 2, errored: 2 });
    expect(result.trials[9]).toMatchObject({ task: "tasks.jsonl#10", answer: null, error: { code: "unavailable" } });
  });

  it("errors a trial whose set-up throws, without calling the model (known failure 33)", async () => {
    const broken = definePrepare({ name: "broken", run: () => Promise.reject(new Error("no database")) });
    const { run, requests } = setUp({
      plugin: { prepares: [broken] },
      tasks: [task("q", "a", { prepares: [{ prepare_func: "broken" }] })],
      script: () => "a",
    });
    expect((await run()).trials[0].error).toEqual({
      code: "prepare-failed",
      message: expect.stringContaining("no database"),
    });
    expect(requests).toHaveLength(0);
  });

  it("errors a check that throws or loops for ever, and keeps the answer (known failure 34)", async () => {
    const ops = [
      defineOp({ name: "throws", run: () => Promise.reject(new Error("bug")) }),
      defineOp({
        name: "loops",
        run() {
          for (;;);
        },
      }),
    ];
    const { run } = setUp({
      plugin: { ops },
      tasks: [...ops.map(({ name }) => ({ question: "q", evaluators: [{ func: "raw", op: name }] })), task("q", "a")],
      script: () => "a",
    });
    const result = await run();
    expect(statuses(result)).toEqual(["errored", "errored", "passed"]);
    expect(result.trials[1]).toMatchObject({ answer: "a", error: { code: "check-timeout" } });
  });

  it("errors only the trial in which a plugin agent throws", async () => {
    const flaky = defineAgent({
      type: "flaky",
      config: z.object({ llm: ref("llm") }),
      run: async ({ prompt }) => (prompt === "boom" ? null.text : { text: "a" }),
    });
    const { run } = setUp({
      plugin: { agents: [flaky] },
      documents: [{ kind: "agent", spec: { name: "own", type: "flaky", config: { llm: "model" } } }],
      benchmark: { agent: "own" },
      tasks: [task("boom", "a"), task("fine", "a")],
      script: () => "",
    });
    expect(statuses(await run())).toEqual(["errored", "passed"]);
  });

  it("errors a wrong answer after a server's fault, but fails one after a tool's own error", async () => {
    const look = tool("look", ({ text }) => {
      throw text.includes("outage") ? new AlidadeError("server-failed", "down") : new Error("no such row");
    });
    const { run } = setUp({ tools: [look], tasks: [task("outage", "a"), task("mistake", "a")], script: relay("look") });
    const result = await run();
    expect(statuses(result)).toEqual(["errored", "failed"]);
    expect(result.trials[1].tools["kit.look"]).toMatchObject({ calls: 1, errors: 1 });
  });

  it("fails a trial at its time limit and at its token limit", async () => {
    const slow = setUp({ tasks: [task("q", "a")], script: () => ({ text: "a", delay: 60 }) });
    expect((await slow.run({ timeLimit: 0.05 })).trials[0]).toMatchObject({ status: "failed", stop: "time-limit" });
    const wordy = setUp({
      tools: [tool("look", () => "more")],
      tasks: [task("q", "a")],
      script: () => ({ call: "look", usage: { input: 600 } }),
    });
    expect((await wordy.run({ tokenLimit: 1000 })).trials[0]).toMatchObject({
      status: "failed",
      stop: "token-limit",
      turns: 2,
    });
  });

  it("stores each message once, and can rebuild what every call was sent", async () => {
    const { run, events, requests } = setUp({
      tools: [tool("look", () => "a result")],
      tasks: [task("q", "done")],
      script: (_, { turn }) => (turn < 3 ? { call: "look" } : "done"),
    });
    expect((await run()).trials[0]).toMatchObject({ status: "passed", turns: 4, callsPerTurn: [1, 1, 1] });
    const calls = events.filter(({ type }) => type === "model");
    expect(calls.map((call) => conversationOf(events, call))).toEqual(requests.map(({ messages }) => messages));
    expect(calls.slice(1).every(({ request }) => request.messages.every(({ role }) => role !== "assistant"))).toBe(
      true,
    );
  });

  it("lets a check see which tools ran", async () => {
    const { run } = setUp({
      tools: [tool("look", () => "a")],
      tasks: ["look", "leap"].map((value) => ({
        question: "q",
        evaluators: [{ func: "calls -> foreach -> get(tool)", op: "=", value }],
      })),
      script: relay("look"),
    });
    expect(statuses(await run())).toEqual(["passed", "failed"]);
  });

  it("scores each model apart, selects tasks by glob and repeats them", async () => {
    const { run } = setUp({ tasks: numbered(3, () => task("q", "a")), script: () => "a" });
    const result = await run({ models: ["fake/small", "fake/large"], tasks: ["*#2"], repeat: 2 });
    expect(result.trials.map(({ agent, task, attempt }) => `${agent} ${task} ${attempt}`)).toEqual([
      "agent@fake/small tasks.jsonl#2 1",
      "agent@fake/small tasks.jsonl#2 2",
      "agent@fake/large tasks.jsonl#2 1",
      "agent@fake/large tasks.jsonl#2 2",
    ]);
    await expect(run({ tasks: ["nothing"] })).rejects.toMatchObject({ code: "no-tasks", invalidInput: true });
  });
});

describe("isolation", () => {
  async function overlapOf(isolation, options) {
    let inside = 0;
    let most = 0;
    const visit = tool("visit", async () => {
      most = Math.max(most, ++inside);
      await delay(30);
      inside--;
      return "a";
    });
    const { run } = setUp({
      tools: [visit],
      server: { isolation },
      tasks: numbered(6, () => task("q", "a")),
      script: relay("visit"),
    });
    expect((await run(options)).summary.passed).toBe(6);
    return most;
  }

  it("runs one trial at a time on an exclusive server", async () => expect(await overlapOf("exclusive")).toBe(1));
  it("runs trials together on a shared one", async () => expect(await overlapOf("shared")).toBeGreaterThan(2));
  it("keeps to the ceiling", async () => expect(await overlapOf("shared", { concurrency: 2 })).toBe(2));
});

describe("permissions", () => {
  const permissions = [
    { tool: "remove", arguments: { text: "/etc.*" }, action: "reject" },
    { tool: "rem.*", arguments: { text: "/home.*" }, action: "human_review" },
    { tool: "*", action: "allow" },
  ];
  async function removed(options, taskKeys) {
    const paths = [];
    const { run } = setUp({
      tools: [tool("remove", ({ text }) => String(paths.push(text)), false)],
      agent: { servers: [{ name: "kit", permissions }] },
      tasks: ["/etc/a", "/home/a", "/tmp/a"].map((path) => task(path, "done", taskKeys)),
      script: (_, { question, turn }) =>
        turn ? "done" : { call: "remove", arguments: { text: /\/\w+\/a/.exec(question)[0] } },
    });
    expect((await run(options)).summary.passed).toBe(3);
    return paths.sort();
  }

  it("rejects a call for review when nobody can review it", async () => expect(await removed()).toEqual(["/tmp/a"]));
  it("holds when a task brings the same server", async () =>
    expect(await removed({}, { use_specified_server: true, mcp_servers: [{ name: "kit" }] })).toEqual(["/tmp/a"]));
  it("lets a reviewer approve, but never a rejected call", async () =>
    expect(await removed({ review: async () => true })).toEqual(["/home/a", "/tmp/a"]));
});
