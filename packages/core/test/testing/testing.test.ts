import { definePlugin, defineTool, ref, z } from "@alidade/core";
import { contractTests, memoryServer, scriptedLlm, testRun } from "@alidade/core/testing";
import { types } from "@alidade/dsl";
import { graph, node } from "@alidade/dsl/graph";
import { Client } from "@modelcontextprotocol/client";
import { describe, expect, it } from "vitest";

const doubler = () =>
  memoryServer("maths", [
    defineTool({
      name: "double",
      description: "Doubles a number.",
      input: z.object({ number: z.number() }),
      run: ({ number }) => String(number * 2),
    }),
  ]);

describe("memoryServer", () => {
  it("serves a test run's agent, and remembers the calls", async () => {
    const server = doubler();
    const script = [{ turns: [{ call: "double", arguments: { number: 21 } }, { template: "{{ result }}" }] }];
    const task = { question: "Twice 21?", evaluators: [{ func: "json", op: "=", value: 42 }] };
    const run = await testRun({ servers: [server], script }, [task]);
    expect(run.summary).toMatchObject({ passed: 1 });
    expect(run.requests.map(({ messages }) => messages.length)).toEqual([1, 3]);
    expect(server.calls).toEqual([{ tool: "double", arguments: { number: 21 } }]);
  });

  it("speaks MCP to an SDK client", async () => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(await doubler().connect());
    const { content } = await client.callTool({ name: "double", arguments: { number: 4 } });
    await client.close();
    expect(content).toEqual([{ type: "text", text: "8" }]);
  });
});

async function brokenRules(kind, definition, sample, more = {}) {
  const plugin = definePlugin({ name: "mine", [kind]: [{ ...definition }], ...more });
  const samples = { [kind]: { [definition.type ?? definition.name]: sample }, cleanups: { x: {}, undo: {} } };
  const broken = [];
  for (const { name, run } of contractTests(plugin, samples)) await run().catch(() => broken.push(name));
  return broken.map((name) => name.split(": ")[1]);
}

const agent = (run) => ({ type: "x", config: z.object({ llm: ref("llm") }), run });
const asks = { config: { llm: "model" } };
const shared = [];
const seen = new Set();

describe("contractTests", () => {
  it.each([
    ["llms", scriptedLlm("x", () => "Noon."), {}],
    ["agents", agent(({ prompt }, { generate }) => generate("model", { prompt })), asks],
    ["workflows", { type: "x", lower: () => graph([node.agent("only", { agent: "first", final: true })]) }, {}],
    ["servers", doubler(), { calls: [{ tool: "double", arguments: { number: 2 }, result: "4" }] }],
    ["functions", { name: "x", input: types.text, run: (text) => text.toUpperCase() }, { input: "a", output: "A" }],
    ["ops", { name: "x", run: (actual) => ({ passed: actual === 1 }) }, { pass: [1], fail: [2] }],
    ["cleanups", { name: "x", run: async () => "Removed." }, {}],
  ])("passes sound %s", async (kind, definition, sample) => {
    expect(await brokenRules(kind, definition, sample)).toEqual([]);
  });

  it.each([
    ["has a sample", "ops", { name: "y", run: () => ({ passed: true }) }, undefined],
    [
      "rejects a call that is cancelled",
      "llms",
      {
        type: "x",
        create: () => ({
          generate: async () => ({
            message: { role: "assistant", text: "Noon.", toolCalls: [] },
            finish: "stop",
            usage: { input: 1, cachedInput: 0, output: 1, reasoning: 0 },
          }),
        }),
      },
      {},
    ],
    ["gives the same answer on replay", "agents", agent(async () => ({ text: crypto.randomUUID() })), asks],
    [
      "keeps trials apart",
      "agents",
      agent(async ({ prompt }) => (prompt.includes("trial") && shared.push(prompt), { text: `${shared}.` })),
      asks,
    ],
    [
      "does not pass off a model's failure as an answer",
      "agents",
      agent(({ prompt }, { generate }) => generate("model", { prompt }).catch(() => ({ text: "No idea." }))),
      asks,
    ],
    [
      "keeps keys apart",
      "memories",
      {
        type: "x",
        create: (_, kept = []) => ({
          recall: async () => kept,
          remember: async (_key, messages) => void kept.push(...messages),
          close: async () => {},
        }),
      },
      {},
    ],
    ["starts, and answers the sample's calls", "servers", doubler(), { calls: [{ tool: "double" }] }],
    [
      "refuses an odd value only with UnsuitableValue",
      "functions",
      { name: "x", run: (text) => text.toUpperCase() },
      { input: "a", output: "A" },
    ],
    [
      "does not throw on an odd answer",
      "ops",
      { name: "x", run: (actual) => ({ passed: actual.length === 1 }) },
      { pass: ["a"], fail: ["ab"] },
    ],
    [
      "can run twice, as it may after a crash",
      "cleanups",
      {
        name: "x",
        async run() {
          if (seen.has("x")) throw new Error("It is gone already.");
          seen.add("x");
        },
      },
      {},
    ],
  ])("fails only “%s” for one that breaks it", async (rule, kind, definition, sample) => {
    expect(await brokenRules(kind, definition, sample)).toEqual([rule]);
  });

  it("runs a prepare action with the cleanup that it commits", async () => {
    const prepare = { name: "x", run: (_, { undoWith }) => undoWith("undo", {}) };
    const withUndo = (run) => brokenRules("prepares", prepare, {}, { cleanups: [{ name: "undo", run }] });
    expect(await withUndo(async () => "Undone.")).toEqual([]);
    expect(await withUndo(() => Promise.reject(new Error("Stuck.")))).toContain(
      "prepares one trial after another, and its cleanups work",
    );
  });
});
