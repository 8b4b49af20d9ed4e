import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { AlidadeError, defineCleanup, definePrepare, openStore } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { jsonLines, numbered, task } from "#test/spec.js";
import { relay, setUp, spec, statuses, tool } from "./harness.js";

/** Runs until the first event that `when` picks. */
function interrupted(run, when) {
  const controller = new AbortController();
  return run({ signal: controller.signal, onEvent: (event) => when(event) && controller.abort() });
}

/** A store that takes nothing more after the first event that `when` picks, as after a crash. */
async function crashingStore(when) {
  const store = await openStore(":memory:");
  const state = { isArmed: true, isDead: false };
  const append = async (runId, events) => {
    if (state.isDead) throw new AlidadeError("disk-full", "The disk is full.", { fatal: true });
    await store.append(runId, events);
    state.isDead = state.isArmed && events.some(when);
  };
  const revive = () => Object.assign(state, { isArmed: false, isDead: false });
  return {
    revive,
    store: new Proxy(store, { get: (_, key) => (key === "append" ? append : store[key]?.bind?.(store)) }),
  };
}

describe("resume", () => {
  it("keeps finished trials, retries errored ones and adds only new attempts (known failures 36 and 37)", async () => {
    let isDown = true;
    const { run, requests } = setUp({
      tasks: [task("pass", "a"), task("fail", "b"), task("down", "a")],
      script(_, { question }) {
        if (isDown && question.includes("down")) throw new AlidadeError("bad-request", "No.");
        return "a";
      },
    });
    expect(statuses(await run())).toEqual(["passed", "failed", "errored"]);
    isDown = false;
    expect(statuses(await run({ resume: "last" }))).toEqual(["passed", "failed", "passed"]);
    expect(requests).toHaveLength(4);
    expect((await run({ resume: "last", repeat: 3 })).summary).toMatchObject({ trials: 9, passed: 6 });
    expect(requests).toHaveLength(10);
    await expect(run({ resume: "last", repeat: 2 })).rejects.toThrow("can only rise");
  });

  it("refuses a run that is still going", async () => {
    let answer;
    const first = setUp({ tasks: [task("q", "a")], script: () => new Promise((resolve) => (answer = resolve)) });
    const running = first.run();
    await expect.poll(() => first.requests, { timeout: 30_000 }).toHaveLength(1);
    const second = setUp({ folder: first.cwd, script: () => "a" });
    await expect(second.run({ resume: "last" })).rejects.toThrow("still going");
    answer("a");
    await running;
    expect(statuses(await second.run({ resume: "last" }))).toEqual(["passed"]);
    expect(second.requests).toEqual([]);
  });

  it("refuses changed inputs and says what changed (known failure 37)", async () => {
    const { run, cwd, requests } = setUp({ tasks: [task("q", "a")], script: () => "a" });
    await run();
    await expect(run({ resume: "last", models: ["fake/other"] })).rejects.toThrow(/other/);
    writeFileSync(join(cwd, "bench.yaml"), spec({ agent: { instruction: "Be brief." } }));
    await expect(run({ resume: "last" })).rejects.toThrow(/instruction/);
    writeFileSync(
      join(cwd, "bench.yaml"),
      `# A comment changes nothing.\n${spec({ llm: { config: { timeout: 5 } } })}`,
    );
    await run({ resume: "last" });
    writeFileSync(join(cwd, "tasks.jsonl"), jsonLines([task("q", "b")]));
    await expect(run({ resume: "last" })).rejects.toThrow(/tasks\.jsonl/);
    expect(requests).toHaveLength(1);
  });

  it("refuses when a server's tools have changed (known failure 39)", async () => {
    const first = setUp({ tools: [tool("look", () => "a")], tasks: [task("q", "a")], script: () => "a" });
    await first.run();
    const second = setUp({ folder: first.cwd, tools: [tool("leap", () => "a")], script: () => "a" });
    await expect(second.run({ resume: "last" })).rejects.toThrow(/kit/);
  });

  it("continues a trial that only read, without paying again", async () => {
    let looks = 0;
    const { run, requests } = setUp({
      tools: [tool("look", () => (looks++, "a"))],
      tasks: [task("q", "a")],
      script: relay("look"),
    });
    expect(await interrupted(run, ({ type }) => type === "tool")).toMatchObject({ status: "interrupted", trials: [] });
    expect((await run({ resume: "last" })).trials[0]).toMatchObject({ status: "passed", turns: 2 });
    expect([requests.length, looks]).toEqual([2, 1]);
  });
});

describe("cleanup", () => {
  function world({ create = () => JSON.stringify({ id: 7 }), ...more } = {}) {
    const log = [];
    const cleanups = [
      {
        server: "kit",
        tool: "create",
        cleanup_func: "remove",
        cleanup_args: { id: "$return -> get(content) -> array(0) -> get(text) -> json -> get(id)" },
      },
    ];
    const plugin = {
      prepares: [
        definePrepare({
          name: "seed",
          run: async (_, { undoWith }) => (await undoWith("unseed", {}), { variables: { ROW: "r1" } }),
        }),
      ],
      cleanups: [defineCleanup({ name: "unseed", run: async (_, { env }) => void log.push(`unseed ${env.ROW}`) })],
    };
    const tools = [
      tool("create", () => (log.push("create"), create()), false),
      tool("remove", ({ id }) => String(log.push(`remove ${id}`)), false),
    ];
    const tasks = [task("q", "done", { cleanups, prepares: [{ prepare_func: "seed" }] })];
    return {
      log,
      ...setUp({ plugin, tools, tasks, script: (_, { turn }) => (turn ? "done" : { call: "create" }), ...more }),
    };
  }

  it("undoes the agent's calls and then the set-up", async () => {
    const { run, log } = world();
    await run();
    await run({ resume: "last" });
    expect(log).toEqual(["create", "remove 7", "unseed r1"]);
  });

  it("removes nothing for a call that failed", async () => {
    const { run, log } = world({ create: () => Promise.reject(new Error("That name is taken.")) });
    await run();
    expect(log).toEqual(["create", "unseed r1"]);
  });

  it("runs on interruption, and a trial that wrote starts again", async () => {
    const { run, log } = world();
    await interrupted(run, ({ type }) => type === "tool");
    expect(log).toEqual(["create", "remove 7", "unseed r1"]);
    expect((await run({ resume: "last" })).summary.passed).toBe(1);
    expect(log).toHaveLength(6);
  });

  it("runs on resume when the journal shows that it never ended, without paying for the trial again", async () => {
    const { store, revive } = await crashingStore(({ type }) => type === "trial.end");
    const { run, log, requests } = world({ store });
    expect(await run()).toMatchObject({ status: "stopped", error: { code: "disk-full" }, summary: { passed: 1 } });
    revive();
    log.length = 0;
    await run({ resume: "last" });
    expect(log).toEqual(["remove 7", "unseed r1"]);
    expect(requests).toHaveLength(2);
  });

  it("loses no stored verdict to a full disk (known failure 38)", async () => {
    const { store, revive } = await crashingStore(({ type }) => type === "trial.end");
    const { run } = setUp({ store, tasks: numbered(30, () => task("q", "a")), script: () => "a" });
    const stopped = await run({ concurrency: 2 });
    expect(stopped.summary.trials).toBe((await store.run("last")).counts.trials);
    revive();
    expect((await run({ resume: "last" })).summary).toMatchObject({ trials: 30, passed: 30 });
  });
});
