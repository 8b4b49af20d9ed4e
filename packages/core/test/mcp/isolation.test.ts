import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { project } from "#test/command.js";
import { isRunning, nodeLaunch, SCRIPTED_SERVER, scriptedLaunch, serverLog, startServer } from "#test/mcp.js";
import { expect, test } from "vitest";

const PATIENT = { timeout: 60_000 };

test.each([
  ["a folder per trial", ["read-only", "root={{trial.dir}}"], {}, "trial", false],
  ["read-only tools", ["read-only"], {}, "shared", false],
  ["only read-only tools exposed", [], { plan: { exposedTools: ["pid"] } }, "shared", false],
  ["read-only tools and a prepare", ["read-only"], { plan: { hasActions: true } }, "exclusive", true],
  ["tools that write", [], {}, "exclusive", true],
  ["a stated mode", ["read-only"], { isolation: "exclusive" }, "exclusive", false],
])("the isolation for %s", async (_title, quirks, settings, isolation, inferred) => {
  expect((await startServer(scriptedLaunch(...quirks), settings)).handle).toMatchObject({ isolation, inferred });
});

test("a server cannot both be shared and have a folder per trial", async () => {
  await expect(startServer(scriptedLaunch("{{trial.dir}}"), { isolation: "shared" })).rejects.toThrow("cannot be");
});

test("two names for one server share a lock", async () => {
  const keyOf = async (name, ...quirks) =>
    (await startServer(scriptedLaunch(...quirks), { plan: { name, directory: project() } })).handle.lockKey;
  expect(await keyOf("a")).toBe(await keyOf("b"));
  expect(await keyOf("a")).not.toBe(await keyOf("a", "paged"));
});

test.each(["trial", "exclusive"])(
  "each trial keeps a session of its own under %s (known failure 21)",
  async (isolation) => {
    const { trial } = await startServer(scriptedLaunch(), { isolation });
    const run = async (session) => {
      const seen = [await session.text("count"), await session.text("count")];
      const pid = await session.text("pid");
      await session.close();
      return [...seen, isRunning(pid)];
    };
    expect(await Promise.all([trial(), trial(), trial()].map(run))).toEqual(Array(3).fill(["1", "2", false]));
  },
);

test("a shared server is the one that was inspected, and outlives its trials", async () => {
  const log = serverLog();
  const { trial } = await startServer(scriptedLaunch("read-only", log.quirk));
  for (const expected of ["1", "2"]) {
    const session = trial();
    expect(await session.text("count")).toBe(expected);
    await session.close();
  }
  expect([log.of("start").length, log.of("tools/list").length]).toEqual([1, 1]);
});

test("the next trial's process starts before that trial does, and ends with the run", async () => {
  const log = serverLog();
  const { handle, trial } = await startServer(scriptedLaunch(log.quirk), { isolation: "trial" });
  const first = await trial().text("pid");
  await expect.poll(() => log.of("tools/list"), PATIENT).toHaveLength(2);
  expect([first, await trial().text("pid")]).toEqual(
    log
      .of("start")
      .slice(0, 2)
      .map(({ pid }) => String(pid)),
  );
  await handle.close();
  expect(log.of("start").filter(({ pid }) => isRunning(pid))).toEqual([]);
});

test("a process with a folder per trial starts as the trial opens, and its tools are known at once", async () => {
  const log = serverLog();
  const { handle, trial } = await startServer(scriptedLaunch("root={{trial.dir}}", log.quirk));
  const session = trial();
  expect(await session.tools()).toBe(handle.profile.tools);
  expect(session.waits).toEqual([]);
  await expect.poll(() => log.of("start"), PATIENT).toHaveLength(2);
});

test("a server that needs a prepared folder starts only after it", async () => {
  const launch = nodeLaunch("{{trial.dir}}/server.mjs");
  const { handle, trial, notices } = await startServer(launch, { plan: { hasActions: true } });
  expect([handle.profile, notices[0].code]).toEqual([undefined, "server-unchecked"]);
  const session = trial();
  writeFileSync(join(session.folder, "server.mjs"), `import ${JSON.stringify(SCRIPTED_SERVER)};`);
  expect(await session.text("count")).toBe("1");
});

test("a trial hears that its server died between calls, and can still clean up", async () => {
  const session = (await startServer(scriptedLaunch())).trial();
  const pid = Number(await session.text("pid"));
  process.kill(pid, "SIGKILL");
  await expect.poll(() => isRunning(pid), PATIENT).toBe(false);
  await expect(session.call("count")).rejects.toThrow("killed by SIGKILL");
  expect(await session.text("count")).toBe("1");
});

test("calls beyond the limit wait their turn, off the trial's clock", async () => {
  const { trial } = await startServer(scriptedLaunch("read-only"), { maxConcurrency: 2 });
  const sessions = Array.from({ length: 10 }, () => trial());
  const overlaps = await Promise.all(sessions.map((session) => session.text("overlap")));
  expect(Math.max(...overlaps)).toBeLessThanOrEqual(2);
  expect(sessions.filter(({ waits }) => waits.length > 0)).toHaveLength(8);
});

test("a cancelled call is cancelled on the server, and one still queued is never sent", async () => {
  const log = serverLog();
  const { trial } = await startServer(scriptedLaunch("read-only", log.quirk), { maxConcurrency: 1 });
  const stop = new AbortController();
  const calls = Promise.allSettled([trial().call("hang", {}, stop.signal), trial().call("count", {}, stop.signal)]);
  await expect.poll(() => log.of("tools/call"), PATIENT).toHaveLength(1);
  stop.abort(new Error("enough"));
  expect((await calls).map(({ reason }) => reason.message)).toEqual(["enough", "enough"]);
  expect(await trial().text("count")).toBe("1");
  expect(log.of("notifications/cancelled")).toHaveLength(1);
});
