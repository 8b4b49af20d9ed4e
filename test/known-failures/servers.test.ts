import { isRunning, SCRIPTED_SERVER, serverLog } from "#test/mcp.js";
import { serveCounter } from "#test/remote-mcp.js";
import { expect, test } from "vitest";

import { benchmark, call, calls, scripted, shared, task } from "./support.js";

test.each(["normally", "by a time limit", "by Ctrl-C", "by KILL"])(
  "row 13: a launcher's stubborn child is gone after a run that ends %s",
  async (how) => {
    const log = serverLog();
    const args = ["-c", '"$@" <&3 & wait', "sh", process.execPath, SCRIPTED_SERVER, "stubborn", log.quirk];
    const bench = await benchmark({
      servers: { box: { command: "sh", args: args.with(1, `exec 3<&0; ${args[1]}`) } },
      script: { go: [calls(call(how === "normally" ? "box__count" : "box__hang"))] },
    });
    const running = bench.command(["run", "spec.yaml", ...(how === "by a time limit" ? ["--time-limit", "1"] : [])]);
    const signal = { "by Ctrl-C": "SIGINT", "by KILL": "SIGKILL" }[how];
    if (signal) {
      await expect.poll(() => log.of("tools/call"), { timeout: 60_000 }).toHaveLength(1);
      running.child.kill(signal);
    }
    expect((await running).status).toBe({ SIGINT: 130, SIGKILL: null, undefined: 0 }[signal]);
    expect(log.of("start")).not.toEqual([]);
    await expect.poll(() => log.of("start").filter(({ pid }) => isRunning(pid)), { timeout: 20_000 }).toEqual([]);
  },
);

test("rows 14, 15, 18 and 21: noisy servers work, see only their own variables, and keep state for one trial", async () => {
  const turns = [calls(call("box__count")), calls(call("box__count"), call("box__launch"))];
  const bench = await benchmark({
    servers: { box: { ...scripted("noisy", "chatty"), command: "node", env: { A: "1" }, isolation: "trial" } },
    script: { first: turns, second: turns },
    env: { SECRET: "only-for-the-parent" },
  });
  const run = await bench.run();
  expect(run.summary.passed).toBe(2);
  expect(run.stderr.match(/"box" writes lines that are not MCP[^]*?"ready"/g)).toHaveLength(1);
  for (const question of ["first", "second"]) {
    const [one, two, launch] = bench.results(question);
    expect([one, two]).toEqual(["1", "2"]);
    expect(Object.keys(JSON.parse(launch).env).sort()).toEqual(["A", "HOME", "PATH"]);
  }
});

test.each([
  [
    "row 16: dies at its start",
    scripted("exit-at-start"),
    3,
    /scripted-server\.mjs exit-at-start` exited with code 1[^]*missing key/,
  ],
  ["row 17: closes while it lists its tools", scripted("exit-at-list"), 3, /"bad" could not start.*exited with code 0/],
  ["row 18: names an unset variable", { ...scripted(), env: { A: "{{UNSET}}" } }, 2, /UNSET/],
])("%s, and the run stops before any model call", async (_title, bad, status, message) => {
  const bench = await benchmark({ servers: { good: scripted(), bad }, script: { go: [] } });
  const run = await bench.run();
  expect(run.status).toBe(status);
  expect((run.error ?? run).message + run.stderr).toMatch(message);
  expect(bench.fakes.chat.requests).toEqual([]);
});

test("rows 16 and 19: a call that crashes, hangs or only reports progress is cancelled, told and not repeated", async () => {
  const log = serverLog();
  const giveUpAfter = (tool) => [calls(call(tool)), "I could not."];
  const bench = await benchmark({
    servers: { box: { ...scripted(log.quirk), isolation: "trial" }, quick: { ...shared(log.quirk), timeout: 0.2 } },
    script: { crash: giveUpAfter("box__crash"), hang: giveUpAfter("quick__hang"), tick: giveUpAfter("quick__tick") },
  });
  const run = await bench.run();
  expect(run.summary).toMatchObject({ errored: 3 });
  expect(run.trial("crash").error.message).toMatch(/exited with code 3[^]*out of memory/);
  for (const question of ["hang", "tick"]) {
    expect(run.trial(question).error.code).toBe("tool-timeout");
    expect(bench.results(question)[0]).toContain("`timeout`");
  }
  expect(log.of("tools/call")).toHaveLength(3);
  expect(log.of("notifications/cancelled")).toHaveLength(2);
});

test.each([404, 400])(
  "row 20: a session that a server forgets with %i is replaced, and the journal says so",
  async (code) => {
    let refusedStarts = 0;
    const server = await serveCounter(
      (_request, { method }) => method === "initialize" && refusedStarts-- > 0 && new Response(null, { status: 503 }),
      code,
    );
    const bench = await benchmark({
      servers: { box: { url: server.launch.url } },
      script: {
        go({ turn }) {
          if (turn === 1) {
            server.sessions.clear();
            refusedStarts = 1;
          }
          return turn < 3 ? calls(call("box__count")) : undefined;
        },
      },
      tasks: [task("go")],
    });
    const run = await bench.run("--verbose");
    expect(run.summary.passed).toBe(1);
    expect(bench.results("go")).toEqual(["1", "1", "2"]);
    expect(run.stderr).toContain("forgot its session");
  },
);
