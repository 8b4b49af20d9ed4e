import { scriptedLaunch, serverLog, startServer } from "#test/mcp.js";
import { afterEach, describe, expect, test, vi } from "vitest";

afterEach(() => vi.useRealTimers());

/** A real server under a fake clock: time passes only when the test says so. */
async function connect(settings) {
  const log = serverLog();
  const session = (await startServer(scriptedLaunch("read-only", log.quirk), settings)).trial();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const watch = (promise) => {
    const call = { outcome: "pending" };
    call.done = promise.then(
      () => (call.outcome = "answered"),
      (error) => (call.outcome = `${error.code}: ${error.message}`),
    );
    return call;
  };
  const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
  // An answer comes after all that the server wrote before it.
  const catchUp = () => session.call("pid");
  return { log, session, watch, pass, catchUp, start: (name, args) => watch(session.call(name, args)) };
}

describe("timeouts (known failure 19)", () => {
  test("the setting holds, not the SDK's 60 s, and the call is cancelled when it is over", async () => {
    const { log, start, pass, catchUp } = await connect({ timeout: 120 });
    const call = start("hang");
    await pass(119);
    expect(call.outcome).toBe("pending");
    await pass(2);
    expect(call.outcome).toMatch(/^tool-timeout: Tool "hang" of server "test" gave no answer in 120 s/);
    await catchUp();
    expect(log.of("notifications/cancelled")).toHaveLength(1);
  });

  test("progress extends a call up to ten times its timeout", async () => {
    const { start, pass, session } = await connect({ timeout: 10 });
    const call = start("hang");
    for (let seconds = 0; seconds < 104; seconds += 8) {
      expect(call.outcome).toBe("pending");
      await session.call("nudge");
      await pass(8);
    }
    expect(call.outcome).toMatch(/^tool-timeout: .* still working after 100 s/);
  });

  test("time in our queue does not count", async () => {
    const { start, pass } = await connect({ timeout: 10, maxConcurrency: 1 });
    const [first, second] = [start("hang"), start("hang")];
    await pass(19);
    expect([first.outcome, second.outcome]).toEqual([expect.stringMatching(/^tool-timeout/), "pending"]);
  });

  test("time in the server's queue does not count, and later answers do not keep a hung call alive", async () => {
    const { start, pass, session, catchUp } = await connect({ timeout: 10 });
    const [first, second] = [start("hang"), start("hang")];
    await pass(8);
    await session.call("release");
    await first.done;
    await pass(8);
    expect([first.outcome, second.outcome]).toEqual(["answered", "pending"]);
    await catchUp();
    await pass(3);
    expect(second.outcome).toMatch(/^tool-timeout/);
  });
});

test("a server that never answers the handshake is a fault", async () => {
  const log = serverLog();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const starting = startServer(scriptedLaunch("silent", log.quirk), { timeout: 30 }).catch((error) => error);
  while (log.of("initialize").length === 0) await new Promise(setImmediate);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(await starting).toMatchObject({ code: "server-failed", message: expect.stringContaining("answer in 30 s") });
});
