import { contractTests } from "@alidade/core/testing";
import { builtins } from "@alidade/plugins";
import { afterAll, test } from "vitest";

import { fakeAnthropic } from "#test/fake-anthropic.js";
import { fakeGemini } from "#test/fake-gemini.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { FAKE_KEY } from "#test/fake-provider.js";
import { startRedis } from "#test/services.js";

const callThenAnswer = ({ turn, tools }) =>
  turn === 0 && tools.length > 0 ? { calls: [{ name: "clock__now", arguments: {} }] } : "It is noon.";
const [openai, anthropic, gemini, redis] = await Promise.all([
  fakeOpenAi(callThenAnswer, { extraKeys: "provider" }),
  fakeAnthropic(callThenAnswer),
  fakeGemini(callThenAnswer),
  startRedis(),
]);
afterAll(() => Promise.all([openai.close(), anthropic.close(), gemini.close(), redis.stop()]));

const at = (fake) => ({ config: { base_url: fake.url ?? fake.origin, api_key: FAKE_KEY, model_name: "a-model" } });
const otherLlms = {
  anthropic: at(anthropic),
  claude_wr: at(anthropic),
  google: at(gemini),
  scripted: { config: { rules: [{ turns: [{ text: "It is noon." }], repeat: true }] } },
};

const says = (reply) => () => JSON.stringify(reply);
const asker = { config: { llm: "model" }, script: says({ thought: "Multiply.", answer: "42" }) };
const members = ["first", "second"];

const tests = contractTests(builtins, {
  llms: Object.fromEntries(builtins.llms.map(({ type }) => [type, otherLlms[type] ?? at(openai)])),
  agents: Object.fromEntries(builtins.agents.map(({ type }) => [type, asker])),
  workflows: {
    chain: { config: { agents: members } },
    parallelization: { config: { agents: ["first"], aggregator: "second" } },
    workflow: { config: { workflow: "first" } },
    graph: { config: { steps: { ask: { agent: "first" } } } },
    router: {
      config: { llm: "model", agents: members },
      script: says({ agents: [{ name: "first", confidence: "high", reason: "It fits." }] }),
    },
    orchestrator: {
      config: { llm: "model", agents: members },
      script: says({
        steps: [{ description: "Work", tasks: [{ description: "Multiply.", agent: "first" }] }],
        is_complete: true,
      }),
    },
    "evaluator-optimizer": {
      config: { optimizer: "first", evaluator: "second" },
      script: says({ rating: "EXCELLENT", needs_improvement: false, feedback: "Right.", focus_areas: [] }),
    },
  },
  memories: { ram: {}, redis: { config: { url: redis.url } } },
  servers: {
    calculator: { calls: [{ tool: "calculate", arguments: { expression: "6 * 7" }, result: "42" }] },
    date: { calls: [{ tool: "add_days", arguments: { date: "2026-03-02", days: 30 }, result: "2026-04-01" }] },
    echo: { calls: [{ tool: "echo_tool", arguments: { text: "hello" }, result: "hello" }] },
    weather: {},
  },
  prepares: { command: { args: { command: ["sh", "-c", 'echo "NAME=value" >> "$ALIDADE_VARIABLES"'] } } },
  cleanups: { command: { args: { command: ["true"] } } },
  ops: {
    command: { op_args: { command: ["grep", "-q", "Paris"], fail_codes: [1] }, pass: ["Paris"], fail: ["Lyon"] },
    judge: {
      value: "Paris",
      pass: ["The city of light"],
      fail: ["Lyon"],
      script: (_, { question }) =>
        JSON.stringify({ reasoning: "Compared.", verdict: question.includes("of light") ? "pass" : "fail" }),
    },
  },
});

for (const { name, run } of tests) test(name, run);
