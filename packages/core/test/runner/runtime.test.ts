import { createRuntime } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { numbered, task } from "#test/spec.js";
import { relay, setUp, tool } from "./harness.js";

describe("the runtime", () => {
  it("gives events as an async iterator, and leaving the loop interrupts the run", async () => {
    const { runtime } = setUp({
      tasks: numbered(50, () => task("q", "a")),
      script: () => ({ text: "a", delay: 0.01 }),
    });
    const program = await runtime.load("bench.yaml");
    const types = [];
    for await (const { type } of runtime.stream(program)) types.push(type);
    expect([types[0], types.at(-1), types.filter((type) => type === "trial.end").length]).toEqual([
      "run.start",
      "run.end",
      50,
    ]);

    const stream = runtime.stream(program, { concurrency: 1 });
    for await (const { type } of stream) if (type === "trial.end") break;
    expect((await stream.result).status).toBe("interrupted");
  });

  it("shares nothing with another in the same process", async () => {
    const [a, b] = ["a", "b"].map((answer) =>
      setUp({ env: { WANTED: answer }, tasks: [task("q", "{{WANTED}}")], script: () => answer }),
    );
    const results = await Promise.all([a.run(), b.run()]);
    expect(results.map(({ summary }) => summary.passed)).toEqual([1, 1]);
    await a.runtime.close();
    expect((await (await b.runtime.store()).runs()).total).toBe(1);
    expect((await b.run()).summary.passed).toBe(1);
  });

  it("refuses a run that needs an unset variable or a missing program, naming the place", async () => {
    const needs = { programs: [{ command: "no-such-program", hint: "Install it." }] };
    const { run, requests } = setUp({
      tools: [],
      server: { needs },
      llm: { config: { region: "{{REGION}}" } },
      tasks: [task("q", "a")],
      script: () => "a",
    });
    const { diagnostics } = await run().catch((error) => error);
    expect(diagnostics).toMatchObject([
      { code: "unset-variable", file: "bench.yaml", line: 1 },
      { code: "missing-program" },
    ]);
    expect(requests).toHaveLength(0);
  });

  it("explains the slips that JavaScript allows", async () => {
    const { runtime, run, cwd } = setUp({ tasks: [task("q", "a")], script: () => "a" });
    await expect(runtime.run("bench.yaml")).rejects.toThrow("await runtime.load");
    await expect(runtime.ask("bench.yaml", "q")).rejects.toThrow("await runtime.load");
    await expect(run({ models: "fake/large" })).rejects.toThrow("`models` must be a list");
    await expect(createRuntime({ cwd }).load("bench.yaml")).rejects.toThrow("the plugin `builtins`");
  });

  it("reports an allow-listed tool that does not exist, on connecting", async () => {
    const { runtime } = setUp({
      tools: [tool("look", () => "")],
      agent: { servers: [{ name: "kit", tools: ["lok"] }] },
      tasks: [task("q", "a")],
      script: () => "a",
    });
    expect((await runtime.check("bench.yaml")).diagnostics).toEqual([]);
    expect((await runtime.check("bench.yaml", { connect: true })).diagnostics).toMatchObject([
      { code: "unknown-tool", message: expect.stringContaining("`look`") },
    ]);
  });

  it("chats with history and streamed text, keeping the server's session", async () => {
    const count = tool("count", (_, { session }) => String(session.state.set(session.state.size, 0).size));
    const { runtime, requests } = setUp({
      tools: [count],
      server: { isolation: "exclusive" },
      tasks: [task("q", "a")],
      script: (request) =>
        relay("count")(request, {
          turn: Number(request.messages.some(({ role }) => role === "tool")),
          results: request.messages.filter(({ role }) => role === "tool").map(({ content }) => content[0].text),
        }),
    });
    let streamed = "";
    const chat = await runtime.chat(await runtime.load("bench.yaml"), {
      stream: true,
      onEvent: (event) => (streamed += event.text ?? ""),
    });
    expect([await chat.ask("first"), await chat.ask("second")]).toMatchObject([
      { answer: "1", turns: 2 },
      { answer: "2", turns: 2 },
    ]);
    expect(JSON.stringify(requests.at(-1).messages)).toContain("first");
    expect(streamed).toBe("12");
  });

  it("lets workers run a dispatched run's trials, each once", async () => {
    const parts = { tasks: numbered(5, () => task("q", "a")), script: () => "a" };
    const { run, cwd } = setUp(parts);
    const worker = setUp({ ...parts, folder: cwd });
    const result = await run({
      async dispatch({ runId, trials }) {
        const joined = await worker.runtime.join(runId);
        for (const id of [...trials, trials[0]]) await joined.runTrial(id);
        await joined.close();
      },
    });
    expect(result.summary.passed).toBe(5);
    expect(worker.requests).toHaveLength(5);
  });
});
