import { describe, expect, it, onTestFinished } from "vitest";

import { runTrial, tool } from "#test/agent-trial.js";
import { fakeAnthropic } from "#test/fake-anthropic.js";
import { fakeGemini } from "#test/fake-gemini.js";
import { fakeOpenAi } from "#test/fake-openai.js";

const PROVIDERS = {
  chat: [fakeOpenAi, "openai", { model_name: "gpt-5", api: "chat" }],
  responses: [fakeOpenAi, "openai", { model_name: "gpt-5", api: "responses" }],
  anthropic: [fakeAnthropic, "anthropic", { model_name: "claude-sonnet-4-5" }],
  gemini: [fakeGemini, "google", { model_name: "gemini-3-pro-preview" }],
};

/** Runs an agent through a provider's real SDK, against a fake that refuses what the service would. */
async function runThrough(provider, script, { config, ...options }) {
  const [start, type, llmConfig] = PROVIDERS[provider];
  const fake = await start(script);
  onTestFinished(() => fake.close());
  const documents = [
    { kind: "llm", spec: { name: "real", type, config: { ...llmConfig, base_url: fake.url, api_key: fake.key } } },
  ];
  const run = await runTrial({ ...options, config: { llm: "real", ...config }, documents });
  expect(fake.refusals).toEqual([]);
  return { ...run, fake };
}

describe.each(Object.keys(PROVIDERS))("over %s", (provider) => {
  const tools = [tool("page", ({ n }) => `page ${n} 😀 `.repeat(900))];

  it("reasoning and call pairs survive both kinds of compaction (known failure 27)", async () => {
    let turns = 0;
    const script = ({ system }) => {
      if (system.includes("You keep notes")) return "my notes";
      const calls = [++turns, -turns].map((n) => ({ name: "kit__page", arguments: { n } }));
      return turns < 9 ? { calls, text: "musing ".repeat(700), reasoning: `thought ${turns}` } : "done";
    };
    const config = { context_window: 10_000, max_iterations: 9, scheduler_mode: "constant" };
    const { trial, fake } = await runThrough(provider, script, { type: "wide", tools, config });
    expect(trial).toMatchObject({ status: "passed", answer: "done", turns: 9 });
    expect(JSON.stringify(fake.requests.at(-1).body)).toContain("my notes");
  });

  it("an empty reply and a repair turn leave a valid conversation", async () => {
    const replies = [{ calls: [{ name: "kit__page", arguments: { n: 1 } }] }, "", "seven", "7"];
    const { trial } = await runThrough(provider, ({ index }) => replies[index], {
      tools,
      config: { output: { type: "integer" } },
    });
    expect(trial).toMatchObject({ status: "passed", answer: "7" });
  });
});

describe("calls as compatible servers send them", () => {
  async function callsRun(reply, turns) {
    const received = [];
    const tools = [tool("list", (args) => (received.push(args), "listed"))];
    const run = await runThrough("chat", ({ turn }) => (turn < turns ? reply : "done"), {
      tools,
      config: { max_iterations: 20 },
    });
    return { ...run, received };
  }

  it("runs a call whose arguments are an empty string (known failure 22)", async () => {
    expect((await callsRun({ calls: [{ name: "kit__list", arguments: "" }] }, 1)).received).toEqual([{}]);
  });

  it("runs and answers every call whose id is empty or reused (known failure 23)", async () => {
    const calls = ["", "", "call_0"].map((id) => ({ id, name: "kit__list" }));
    const { received, trial } = await callsRun({ calls }, 2);
    expect([received.length, trial.answer]).toEqual([6, "done"]);
  });

  it.each(["length", undefined])(
    "never runs cut-off arguments, says why, and caps the repeats (known failure 24)",
    async (finish) => {
      const { received, trial, fake } = await callsRun(
        { calls: [{ name: "kit__list", arguments: '{"path":"a' }], finish },
        99,
      );
      expect(received).toEqual([]);
      expect(fake.requests[1].results[0]).toMatch(/not run.*cut/);
      expect(trial).toMatchObject({ status: "failed", stop: "malformed-call", turns: 3 });
    },
  );
});
