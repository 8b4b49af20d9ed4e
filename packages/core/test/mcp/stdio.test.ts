import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

import { project, repositoryPath } from "#test/command.js";
import { isRunning, SCRIPTED_SERVER, scriptedLaunch, serverLog, serverPlan, startServer } from "#test/mcp.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

import { LineReader } from "../../src/mcp/stdio/line-reader.js";

const gone = (pid) => expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
const names = (tools) => tools.map(({ name }) => name);

/** A shell that stays as the parent of a server which ignores both the end of its input and TERM. */
const wrapped = (...quirks) => ({
  transport: "stdio",
  command: "sh",
  args: ["-c", '"$@"; exit', "wrapper", process.execPath, SCRIPTED_SERVER, "stubborn", ...quirks],
});

describe("no process is left (known failure 13)", () => {
  test("after a normal end", async () => {
    const { handle, trial } = await startServer(wrapped("read-only"));
    const pids = [await trial().text("pid"), await trial().text("orphan")];
    await handle.close();
    for (const pid of pids) await gone(pid);
  });

  test("after a start that is given up", async () => {
    const log = serverLog();
    const stop = new AbortController();
    const starting = startServer(wrapped("silent", log.quirk), { signal: stop.signal });
    await expect.poll(() => log.of("initialize"), { timeout: 60_000 }).toHaveLength(1);
    stop.abort(new Error("interrupted"));
    await expect(starting).rejects.toThrow("interrupted");
    await gone(log.of("start")[0].pid);
  });

  test("after the server itself dies", async () => {
    const session = (await startServer(scriptedLaunch("read-only"))).trial();
    const orphan = await session.text("orphan");
    await expect(session.call("crash")).rejects.toThrow("exited with code 3");
    await gone(orphan);
  });

  test.each(["exit", "SIGINT", "SIGKILL"])("after our own process ends by %s", async (ending) => {
    const log = serverLog();
    const folder = project({
      "host.mts": `
        import { createServerPool } from ${JSON.stringify(repositoryPath("packages/core/src/mcp/pool.ts"))};
        const plan = ${JSON.stringify(serverPlan(wrapped("read-only", log.quirk)))};
        await createServerPool({ fetch, cwd: "." }).start(plan, { signal: new AbortController().signal, notice() {} });
        ${ending === "exit" ? "process.exit(0)" : `process.kill(process.pid, "${ending}")`};`,
    });
    const host = spawn(process.execPath, ["--import", "tsx", join(folder, "host.mts")], { cwd: repositoryPath() });
    const [code, signal] = await once(host, "exit");
    expect(signal ?? code).toBe(ending === "exit" ? 0 : ending);
    await gone(log.of("start")[0].pid);
  });
});

test("a server may flood stderr, and only a tail is kept (known failure 14)", async () => {
  const { trial } = await startServer(scriptedLaunch("noisy", "read-only"));
  const error = await trial()
    .call("crash")
    .catch((thrown) => thrown);
  expect(error.message).toMatch(/output:\n {2}log line\n[^]*out of memory$/);
  expect(error.message.length).toBeLessThan(6000);
});

test("stray lines on stdout are skipped and reported once (known failure 15)", async () => {
  const { trial, notices } = await startServer(scriptedLaunch("chatty"));
  const session = trial();
  expect([await session.text("count"), await session.text("count")]).toEqual(["1", "2"]);
  expect(notices).toEqual([{ code: "server-stray-output", message: expect.stringMatching(/"test".*"ready"/) }]);
});

test("a server that dies at start is explained (known failure 16)", async () => {
  await expect(startServer(scriptedLaunch("exit-at-start"))).rejects.toMatchObject({
    code: "server-failed",
    message: expect.stringMatching(/scripted-server.mjs exit-at-start` exited with code 1[^]*missing key/),
  });
});

test("a death in mid-call rejects every pending call and repeats none (known failure 16)", async () => {
  const log = serverLog();
  const { trial, notices } = await startServer(scriptedLaunch("read-only", log.quirk));
  const outcomes = await Promise.allSettled([trial().call("hang"), trial().call("crash")]);
  for (const { reason } of outcomes) {
    expect(reason).toMatchObject({ code: "server-failed", message: expect.stringMatching(/code 3[^]*out of memory/) });
  }
  expect((await Promise.all([trial().text("count"), trial().text("count")])).sort()).toEqual(["1", "2"]);
  expect(log.of("tools/call").map(({ tool }) => tool)).toEqual(["hang", "crash", "count", "count"]);
  expect(log.of("start")).toHaveLength(2);
  expect(notices.map(({ code }) => code)).toEqual(["server-restarted"]);
});

test("a server that closes while listing its tools does not start (known failure 17)", async () => {
  await expect(startServer(scriptedLaunch("exit-at-list"))).rejects.toMatchObject({ code: "server-failed" });
});

test("a command that cannot run is named, with what to do", async () => {
  const start = (launch, plan) => startServer({ transport: "stdio", ...launch }, { plan });
  await expect(start({ command: "uvx" }, { env: { PATH: project() } })).rejects.toThrow(/`uvx` was not found.*astral/);
  await expect(start({ command: "node server.js" })).rejects.toThrow("arguments go in `args`");
  await expect(start({ command: "node", cwd: "nowhere" })).rejects.toThrow(/nowhere does not exist/);
  await expect(start({ command: SCRIPTED_SERVER })).rejects.toThrow("is not executable");
  const needs = { programs: [{ command: "absent-tool", hint: "pip install absent-tool" }] };
  const definition = { name: "test", launch: { transport: "stdio", command: "absent-tool" }, needs };
  await expect(startServer(undefined, { plan: { definition } })).rejects.toThrow("pip install absent-tool");
});

test("all pages of tools are read, and a cursor that loops is left (known failure 5)", async () => {
  const all = names((await startServer(scriptedLaunch())).handle.profile.tools);
  expect(all.length).toBeGreaterThan(3);
  expect(names((await startServer(scriptedLaunch("paged"))).handle.profile.tools)).toEqual(all);
  const looping = await startServer(scriptedLaunch("looping"));
  expect(names(looping.handle.profile.tools)).toEqual(all);
  expect(looping.notices.map(({ code }) => code)).toContain("tool-list-loops");
});

test("the tool list is whole for every user, and follows changes and restarts (known failure 6)", async () => {
  const { handle, trial } = await startServer(scriptedLaunch(), { plan: { exposedTools: ["pid"] } });
  const [first, second] = [trial(), trial()];
  expect(await first.tools()).toBe(handle.profile.tools);
  expect(names(await second.tools())).toContain("count");
  await first.call("grow");
  expect(names(await second.tools())).toContain("grown");
  expect(await second.tools()).toBe(await first.tools());
  await expect(first.call("crash")).rejects.toThrow();
  expect(await second.tools()).toBe(handle.profile.tools);
  expect(await second.text("count")).toBe("1");
});

test("a large integer in the arguments keeps its digits", async () => {
  const log = serverLog();
  await (await startServer(scriptedLaunch("read-only", log.quirk))).trial().call("count", { id: 9007199254740993n });
  expect(log.of("tools/call")[0].line).toContain('"id":9007199254740993}');
});

test("a reply that is neither a result nor an error is a fault at once", async () => {
  const session = (await startServer(scriptedLaunch("read-only"))).trial();
  await expect(session.call("reply", { result: "text" })).rejects.toThrow("neither a result nor an error");
});

test("a tool without a schema is still offered", async () => {
  const { handle } = await startServer(scriptedLaunch("sloppy"));
  expect(handle.profile.tools[0]).toEqual({
    name: "count",
    description: "",
    inputSchema: { type: "object" },
    readOnly: false,
  });
});

test.each(["2024-10-07", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])(
  "a server of revision %s starts once and sees no probe",
  async (revision) => {
    const log = serverLog();
    const { handle, trial } = await startServer(scriptedLaunch(`revision=${revision}`, "read-only", log.quirk));
    expect(await trial().text("count")).toBe("1");
    expect(handle.profile).toMatchObject({ protocol: revision, version: "scripted 1.0.0" });
    expect([log.of("start").length, log.of("server/discover").length]).toEqual([1, 0]);
  },
);

test("lines are the same however the bytes are cut", () => {
  const lines = fc.array(fc.string({ unit: "grapheme" }).filter((line) => !line.includes("\n")));
  const property = fc.property(lines, fc.integer({ min: 1, max: 9 }), (expected, step) => {
    const bytes = Buffer.from(expected.map((line) => `${line}\n`).join(""));
    const seen = [];
    const reader = new LineReader((line) => seen.push(line));
    for (let at = 0; at < bytes.length; at += step) reader.push(bytes.subarray(at, at + step));
    expect(seen).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
