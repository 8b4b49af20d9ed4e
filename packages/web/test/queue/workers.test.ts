import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

import { openStore } from "@alidade/core";
import { alidade, project, repositoryPath } from "#test/command.js";
import { freePort, startPostgres, startRedis } from "#test/services.js";
import { numbered } from "#test/spec.js";
import { until } from "#test/waiting.js";
import { Redis } from "ioredis";
import { describe, expect, it, onTestFinished } from "vitest";

import { echoing, echoTask, startFleet } from "./fleet.js";

async function eventsOf(location, runId, types) {
  const store = await openStore(location);
  const events = [];
  for await (const event of store.events(runId, { types })) events.push(event);
  await store.close();
  return events;
}

function withRedis(url) {
  const client = new Redis(url).on("error", () => {});
  onTestFinished(() => client.disconnect());
  return client;
}

/** Counts how many calls the model has in hand. */
function overlapping(script, ms) {
  const seen = { now: 0, most: 0 };
  seen.script = async (request) => {
    seen.most = Math.max(seen.most, ++seen.now);
    await delay(ms);
    seen.now--;
    return script(request);
  };
  return seen;
}

describe("a run on workers", () => {
  it.for([
    ["Postgres", 2000, "keeps its data"],
    ["SQLite", 600, "loses its data"],
  ])(
    "on %s, counts %i trials once each, with a worker killed and a Redis that restarts and %s",
    { timeout: 400_000 },
    async ([engine, count, data]) => {
      const postgres = engine === "Postgres" ? await startPostgres() : undefined;
      onTestFinished(() => postgres?.stop());
      const fleet = await startFleet({
        tasks: numbered(count, echoTask),
        store: await postgres?.createDatabase(),
        script: overlapping(echoing, 20).script,
      });
      const workers = await Promise.all(numbered(3, () => fleet.worker(["--lease", "8", "--concurrency", "16"])));
      const run = fleet.run("bench.yaml");

      await until(() => fleet.model.requests.length > count / 2);
      workers[0].child.kill("SIGKILL");
      await until(() => fleet.model.requests.length > count);
      if (data === "loses its data") await withRedis(fleet.redis.url).flushall();
      await fleet.redis.restart();

      const { status, stderr, json } = await run;
      expect(json().summary, stderr).toEqual({ trials: count, passed: count, failed: 0, errored: 0 });
      expect(status).toBe(0);
      const events = await eventsOf(fleet.store, json().runId, ["trial.start", "trial.end"]);
      const ended = events.filter(({ type }) => type === "trial.end").map(({ trial }) => trial);
      expect([ended.length, new Set(ended).size]).toEqual([count, count]);
      expect(stderr).toContain("is back");
    },
  );

  it("keeps secrets and questions out of Redis, and lets a worker hold the project elsewhere", async () => {
    const fleet = await startFleet({ tasks: numbered(5, echoTask) });
    const monitor = await withRedis(fleet.redis.url).monitor();
    onTestFinished(() => monitor.disconnect());
    let traffic = "";
    monitor.on("monitor", (_, args) => (traffic += args.join(" "))).on("error", () => {});
    const elsewhere = project(fleet.contents);
    await fleet.worker(["--folder", "."], { cwd: elsewhere });

    expect((await fleet.run("bench.yaml")).json().summary.passed).toBe(5);
    expect(traffic).toContain("alidade:trials");
    expect(traffic).not.toMatch(new RegExp(`${fleet.model.key}|word-|gpt-4`));
  });

  it("stops once, resumably, when a worker's files differ or its key is wrong", async () => {
    const fleet = await startFleet({ tasks: numbered(5, echoTask) });
    const edited = project({ ...fleet.contents, "tasks.jsonl": fleet.contents["tasks.jsonl"].replace("Say", "Shout") });
    for (const [flags, env, cause] of [
      [["--folder", edited], {}, /inputs differ[^]*tasks\.jsonl/],
      [[], { OPENAI_API_KEY: "wrong-key" }, /OPENAI_API_KEY/],
    ]) {
      const { child, ended } = await fleet.worker(flags, { env });
      const { status, json } = await fleet.run("bench.yaml");
      expect([status, json().status]).toEqual([3, "stopped"]);
      expect(json().error.message).toMatch(cause);
      child.kill();
      expect((await ended).status).toBe(0);
    }
    expect(fleet.model.requests.length).toBeLessThanOrEqual(4);
    await fleet.worker();
    expect((await fleet.run("--resume", "last")).json().summary.passed).toBe(5);
  });

  it("holds the budget across workers", async () => {
    // Each call costs a cent.
    const fleet = await startFleet({ tasks: numbered(60, echoTask), price: { input: 1000, output: 0 } });
    await Promise.all(numbered(3, () => fleet.worker()));
    const { status, json } = await fleet.run("bench.yaml", "--max-cost", "0.395");
    expect([status, json().error.code, fleet.model.requests.length]).toEqual([3, "budget-spent", 40]);
    expect((await fleet.run("--resume", "last", "--max-cost", "5")).json().summary.passed).toBe(60);
  });

  it("holds a model's ceiling, and the run's, across workers", async () => {
    const calls = overlapping(echoing, 30);
    const fleet = await startFleet({
      tasks: numbered(30, echoTask),
      script: calls.script,
      llm: { max_concurrency: 3 },
    });
    await Promise.all(numbered(3, () => fleet.worker(["--concurrency", "5"])));
    expect((await fleet.run("bench.yaml")).json().summary.passed).toBe(30);
    expect(calls.most).toBe(3);
    calls.most = 0;
    expect((await fleet.run("bench.yaml", "--concurrency", "1")).json().summary.passed).toBe(30);
    expect(calls.most).toBe(1);
  });

  it("makes every worker wait out one worker's Retry-After (known failure 29)", async () => {
    const times = [];
    const script = (request) => {
      times.push(performance.now());
      return request.index === 9 ? { status: 429, headers: { "retry-after": "2" } } : echoing(request);
    };
    const fleet = await startFleet({ tasks: numbered(20, echoTask), script, llm: { max_concurrency: 1 } });
    await Promise.all(numbered(2, () => fleet.worker(["--concurrency", "3"])));
    expect((await fleet.run("bench.yaml")).json().summary.passed).toBe(20);
    expect(times[10] - times[9]).toBeGreaterThan(1900);
  });

  it("cleans up after a killed worker before any other trial has the exclusive server", async () => {
    const plugin = `
      import { appendFileSync } from "node:fs";
      import { defineCleanup, definePlugin, definePrepare } from ${JSON.stringify(repositoryPath("packages/core/dist/index.js"))};
      const log = (word) => async (_, { task }) => void appendFileSync(task.directory + "/log", word + " " + task.id + "\\n");
      export default definePlugin({
        name: "desk",
        prepares: [definePrepare({ name: "take", run: log("take") })],
        cleanups: [defineCleanup({ name: "clear", run: log("clear") })],
      });`;
    const server = {
      command: process.execPath,
      args: [repositoryPath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"), "."],
      isolation: "exclusive",
    };
    const actions = { prepares: [{ prepare_func: "take" }], cleanups: [{ cleanup_func: "clear" }] };
    const fleet = await startFleet({
      tasks: numbered(6, (index) => echoTask(index, actions)),
      servers: ["echo", "desk"],
      documents: [
        { kind: "plugins", spec: { use: ["./plugin.mjs"] } },
        { kind: "server", spec: { name: "desk", type: "stdio", config: server } },
      ],
      files: { "plugin.mjs": plugin },
      script: (request) => (request.index === 0 ? { delayMs: 600_000 } : echoing(request)),
    });
    const doomed = await fleet.worker(["--lease", "4", "--concurrency", "1"]);
    const run = fleet.run("bench.yaml");
    await until(() => fleet.model.requests.length === 1);
    await Promise.all(numbered(2, () => fleet.worker(["--concurrency", "2"])));
    doomed.child.kill("SIGKILL");

    const { json, stderr } = await run;
    expect(json().summary?.passed, stderr).toBe(6);
    const log = readFileSync(join(fleet.cwd, "log"), "utf8");
    expect(log).toMatch(/^(take (.*)\nclear \2\n){7}$/);
  });

  it("drains on SIGTERM, and cancels its workers' trials on Ctrl-C", async () => {
    let isHanging = false;
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const script = async (request) => (isHanging ? { delayMs: 600_000 } : (await held, echoing(request)));
    const fleet = await startFleet({ tasks: numbered(6, echoTask), script });
    const first = await fleet.worker(["--concurrency", "2"]);
    const run = fleet.run("bench.yaml");
    await until(() => fleet.model.requests.length === 2);
    first.child.kill("SIGTERM");
    await new Promise((resolve) => first.child.stderr.on("data", (text) => text.includes("Finishing") && resolve()));
    release();
    expect((await first.ended).status).toBe(0);
    expect(fleet.model.requests).toHaveLength(4);

    isHanging = true;
    await fleet.worker();
    await until(() => fleet.model.requests.length === 8);
    run.child.kill("SIGINT");
    const { status, json } = await run;
    expect([status, json().summary.passed]).toEqual([130, 2]);
    isHanging = false;
    expect((await fleet.run("--resume", "last")).json().summary.passed).toBe(6);
    expect(fleet.model.requests).toHaveLength(16);
  });

  it("refuses a Redis that it could not use as named", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const refusal = async (url) => {
      const { status, stderr } = await alidade(["worker", "--queue", url], { cwd: project() });
      return `${status} ${stderr}`;
    };
    expect(await refusal(`${redis.url}/99`)).toMatch(/^2 .*DB index is out of range/);
    expect(await refusal(`${redis.url}/jobs`)).toMatch(/^2 .*database number/);
    expect(await refusal(redis.url.replace("//", "//:100%@"))).toMatch(/^2 .*%25/);
    await withRedis(redis.url).config("SET", "maxmemory", "1");
    expect(await refusal(redis.url)).toMatch(/^2 .*cannot be used: OOM/);
  });

  it("names a Redis that is not there, without its password, before anything is stored", async () => {
    const { cwd } = await startFleet({ tasks: [echoTask(0)] });
    const url = `redis://:hunter2-hunter2@127.0.0.1:${await freePort()}`;
    for (const command of [["run", "bench.yaml"], ["worker"]]) {
      const { status, stderr } = await alidade([...command, "--queue", url], { cwd });
      expect([status, stderr]).toEqual([2, expect.stringMatching(/Redis at 127\.0\.0\.1:\d+ cannot be used/)]);
      expect(stderr).not.toContain("hunter2");
    }
    expect(existsSync(join(cwd, ".alidade"))).toBe(false);
  });
});
