import { definePlugin, ref, z } from "@alidade/core";
import { testRun } from "@alidade/core/testing";
import { describe, expect, it } from "vitest";

const boom = () => {
  throw new TypeError("boom");
};
/** Misbehaves for the question `bad` only. */
const onBad = (question, bad, good) => (question === "bad" ? bad() : good);

const agentThat = (bad) => ({
  agents: [{ type: "x", run: async ({ question }) => onBad(question, bad, { text: question }) }],
});
const opThat = (bad) => ({ ops: [{ name: "x", run: (actual) => onBad(actual, bad, { passed: true }) }] });
const functionThat = (bad) => ({ functions: [{ name: "x", run: (value) => onBad(value, bad, value) }] });
const llmThat = (bad) => ({
  llms: [
    {
      type: "x",
      create: () => ({
        generate: async ({ messages: [{ text }] }) =>
          onBad(text, bad, {
            message: { role: "assistant", text, toolCalls: [] },
            finish: "stop",
            usage: { input: 1, cachedInput: 0, output: 1, reasoning: 0 },
          }),
      }),
    },
  ],
});

const asAgent = { agent: { type: "x" } };
const asOp = { task: { evaluators: [{ func: "raw", op: "x" }] } };
const asFunction = { task: { evaluators: [{ func: "raw -> x" }] } };
const asLlm = {
  agent: { type: "testing", config: { llm: "mine" } },
  documents: [{ kind: "llm", spec: { name: "mine", type: "x" } }],
};

describe("a plugin's fault in one trial", () => {
  it.each([
    ["an agent throws", agentThat(boom), asAgent, "boom"],
    ["an agent rejects with text", agentThat(() => Promise.reject("boom")), asAgent, "boom"],
    ["an agent returns nothing", agentThat(() => undefined), asAgent, "`{ text }`"],
    ["an agent returns bare text", agentThat(() => "bad"), asAgent, "`{ text }`"],
    ["an op throws", opThat(boom), asOp, "boom"],
    ["an op returns a bare boolean", opThat(() => true), asOp, "passed"],
    ["an op returns nothing", opThat(() => undefined), asOp, "passed"],
    ["a function throws", functionThat(boom), asFunction, "boom"],
    ["a function returns nothing", functionThat(() => undefined), asFunction, "JSON at once"],
    ["a function is async", functionThat(async () => "bad"), asFunction, "JSON at once"],
    ["a model throws", llmThat(boom), asLlm, "boom"],
    [
      "a prepare action throws",
      { prepares: [{ name: "x", run: async (_, { task }) => onBad(task.question, boom) }] },
      { task: { prepares: [{ prepare_func: "x" }] } },
      "boom",
    ],
  ])("makes it errored, and the run goes on, when %s", async (_, contributions, { task, ...bed }, words) => {
    const plugins = [definePlugin({ name: "mine", ...contributions })];
    const tasks = ["bad", "good"].map((question) => ({ question, evaluators: [{ func: "raw" }], ...task }));
    const { trials, status } = await testRun({ plugins, ...bed }, tasks, { concurrency: 1 });
    expect(status).toBe("finished");
    expect(trials).toMatchObject([
      { status: "errored", error: { message: expect.stringContaining(words) } },
      { status: "passed" },
    ]);
  });

  it("ends at the time limit when an agent ignores its signal", async () => {
    const plugins = [definePlugin({ name: "mine", ...agentThat(() => new Promise(() => {})) })];
    const tasks = [{ question: "bad", evaluators: [{ func: "raw" }] }];
    const { trials } = await testRun({ plugins, ...asAgent }, tasks, { timeLimit: 0.05 });
    expect(trials).toMatchObject([{ status: "failed", stop: "time-limit" }]);
  }, 20_000);

  it("cancels the calls that an agent leaves running", async () => {
    let left;
    const agent = {
      type: "x",
      config: z.object({ llm: ref("llm") }),
      run: (_, { aside }) => {
        left = aside("slow", "model", { prompt: "slow" });
        return Promise.all([left, aside("bad", "model", { prompt: "bad" })]);
      },
    };
    const bed = {
      plugins: [definePlugin({ name: "mine", agents: [agent] })],
      agent: { type: "x", config: { llm: "model" } },
      script: (_, { question }) => (question === "bad" ? { error: "bad-request" } : { text: "Late.", delay: 600 }),
    };
    const { trials } = await testRun(bed, [{ question: "q", evaluators: [{ func: "raw" }] }]);
    expect(trials).toMatchObject([{ status: "errored" }]);
    await expect(left).rejects.toThrow();
  }, 20_000);
});
