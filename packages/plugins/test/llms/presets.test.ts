import { z } from "@alidade/core";
import { afterEach, describe, expect, it, vi } from "vitest";

import { fakeAnthropic } from "#test/fake-anthropic.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { during } from "#test/loopback.js";

import { llms } from "../../src/llms/index.js";
import { connect, definitionOf, FORMATS, modelOf, resultsOf, tools, user } from "./harness.js";

afterEach(() => vi.unstubAllEnvs());

/** What would go out to a real host, caught before it leaves the process. */
async function outgoing(type, config, env) {
  let sent;
  const fetch = async (url, { headers, body }) => {
    sent = { url: String(url), headers: Object.fromEntries(new Headers(headers)), body: JSON.parse(body) };
    return new Response("{}", { status: 401 });
  };
  const ask = await modelOf(type, config, env, { fetch });
  const error = await ask([user("Hi.")]).catch((error) => error);
  return { ...sent, error };
}

const KEYS = Object.fromEntries(
  ["OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER", "DEEPSEEK", "XAI", "MISTRAL", "AZURE_OPENAI"].map((name) => [
    `${name}_API_KEY`,
    `key-of-${name}`,
  ]),
);
const keysIn = ({ headers }) => JSON.stringify(headers).match(/key-of-\w+/g) ?? [];

describe("MCP-Universe's llm documents", () => {
  const common = { model_name: "m", temperature: 1, top_p: 1, max_completion_tokens: 10_000, api_key: "k" };
  const penalties = { frequency_penalty: 0, presence_penalty: 0, seed: 12345 };
  const openai = {
    ...penalties,
    base_url: "http://x",
    timeout: 60,
    parallel_tool_calls: true,
    reasoning_effort: "low",
  };

  it.each([
    ["OpenAIModel openai", openai],
    ["OpenAIAgentModel openai-agentic openai-agent", openai],
    ["OpenRouterModel openrouter", { ...penalties, reasoning: "low", parallel_tool_calls: true }],
    ["ClaudeModel claude anthropic", {}],
    ["ClaudeWRModel claude_wr", { base_url: "http://x", timeout: 60, thinking_budget_tokens: 8000 }],
    ["GeminiModel gemini google", penalties],
    ["GrokModel grok MistralModel mistral DeepSeekModel deepseek", penalties],
    ["OllamaModel ollama", { ...penalties, ollama_url: "http://x" }],
    ["VLLMLocalModel vllm_local", { ...penalties, base_url: "http://x", reasoning: "low" }],
  ])("loads %s with all its keys, or none", (names, keys) => {
    for (const name of names.split(" ")) {
      const { config, identify } = definitionOf(name);
      expect(identify(config.parse({ ...common, ...keys })).model).toBe("m");
      expect(identify(config.parse({})).model).not.toBe("");
    }
  });
});

it.each(llms.map((llm) => [llm.type, llm]))("%s takes a bare model name and describes every key", (_, { config }) => {
  expect(config.parse({ model_name: "m" })).toMatchObject({ max_retries: 5 });
  const { properties } = z.toJSONSchema(config, { io: "input" });
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(["timeout", "max_retries", "max_concurrency"]));
  expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual([]);
});

describe("endpoints and keys", () => {
  const others = { ...KEYS, AZURE_OPENAI_ENDPOINT: "https://mine.openai.azure.com/" };

  it.each([
    ["openai", "https://api.openai.com/v1/responses", "OPENAI"],
    ["anthropic", "https://api.anthropic.com/v1/messages", "ANTHROPIC"],
    ["google", "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent", "GEMINI"],
    ["openrouter", "https://openrouter.ai/api/v1/chat/completions", "OPENROUTER"],
    ["deepseek", "https://api.deepseek.com/chat/completions", "DEEPSEEK"],
    ["grok", "https://api.x.ai/v1/chat/completions", "XAI"],
    ["mistral", "https://api.mistral.ai/v1/chat/completions", "MISTRAL"],
    ["azure", "https://mine.openai.azure.com/openai/v1/chat/completions", "AZURE_OPENAI"],
    ["ollama", "http://localhost:11434/v1/chat/completions"],
    ["vllm_local", "http://localhost:2024/v1/chat/completions"],
    ["llamacpp", "http://127.0.0.1:8080/v1/chat/completions"],
    ["litellm", "http://localhost:4000/v1/chat/completions"],
  ])("%s goes to %s with its own key alone, whatever process.env holds", async (type, url, owner) => {
    for (const name of ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"])
      vi.stubEnv(name, "http://x");
    for (const name of ["OPENAI", "ANTHROPIC"]) vi.stubEnv(`${name}_CUSTOM_HEADERS`, "x-secret: key-of-process");
    for (const name of [...Object.keys(KEYS), "GOOGLE_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_ORG_ID"]) {
      vi.stubEnv(name, "key-of-process");
    }
    const sent = await outgoing(type, { model_name: "m" }, others);
    expect(sent.url).toBe(url);
    expect(keysIn(sent)).toEqual(owner ? [`key-of-${owner}`] : []);
  });

  it.each(["openai", "anthropic", "google"])("%s keeps its key from a host that only the spec names", async (type) => {
    const sent = await outgoing(type, { base_url: "https://gateway.example/v1" }, KEYS);
    expect(keysIn(sent)).toEqual([]);
    expect(sent.error.message).toMatch(/No key was sent\. Set `api_key`/);
  });

  it("sends the key to the address that was set beside it, by Chat Completions", async () => {
    const sent = await outgoing("openai", {}, { ...KEYS, OPENAI_BASE_URL: " https://gateway.example/v1/ " });
    expect(sent.url).toBe("https://gateway.example/v1/chat/completions");
    expect(keysIn(sent)).toEqual(["key-of-OPENAI"]);
  });

  it("needs a key only at the vendor's own host", async () => {
    const needed = (type, config, env = {}) =>
      definitionOf(type)
        .needs(config, env)
        .variables.flatMap(({ name }) => name);
    expect(needed("openai", {})).toEqual(["OPENAI_API_KEY"]);
    expect(needed("azure", {})).toEqual(["AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"]);
    expect(needed("openai", { api_key: "k" })).toEqual([]);
    expect(needed("openai", {}, { OPENAI_BASE_URL: "http://gpu-box:8000/v1" })).toEqual([]);
    await expect(modelOf("google", {})).rejects.toThrow(/Put GEMINI_API_KEY in .env/);

    const fake = await during(fakeOpenAi(["Hi."], { key: null }));
    await (
      await modelOf("openai", { base_url: fake.url })
    )([user("Hi.")]);
    expect(fake.requests[0].headers.authorization).toBeUndefined();
  });

  it("names the variable that holds a bad address or key", async () => {
    await expect(modelOf("ollama", {}, { OLLAMA_URL: "localhost:11434" })).rejects.toThrow(/OLLAMA_URL must be/);
    await expect(modelOf("openai", {}, { OPENAI_API_KEY: "“sk-1”" })).rejects.toThrow(/OPENAI_API_KEY holds/);
  });

  it.each(Object.keys(FORMATS))("%s sends further headers and fields", async (format) => {
    const { type, config } = FORMATS[format];
    const sent = await outgoing(type, { ...config, headers: { "X-Team": "a" }, extra_body: { tier: "flex" } }, KEYS);
    expect(sent).toMatchObject({ headers: { "x-team": "a" }, body: { tier: "flex" } });
  });

  it("reaches a dated Azure API by deployment", async () => {
    const sent = await outgoing("azure", { model_name: "prod", api_version: "2024-10-21" }, others);
    expect(sent.url).toBe(
      "https://mine.openai.azure.com/openai/deployments/prod/chat/completions?api-version=2024-10-21",
    );
    expect(sent.headers["api-key"]).toBe("key-of-AZURE_OPENAI");
  });
});

describe("presets", () => {
  it("reads gpt-5-high, and no other name, as high effort", async () => {
    const high = await outgoing("openai", { model_name: "gpt-5-high" }, KEYS);
    expect(high.body).toMatchObject({ model: "gpt-5", reasoning: { effort: "high" }, store: false });
    expect((await outgoing("openai", { model_name: "highland" }, KEYS)).body.model).toBe("highland");
  });

  it("asks nothing about reasoning of a model that has none", async () => {
    const { fake, ask } = await connect("responses", ["Hi."], { model_name: "gpt-4o", reasoning_effort: "medium" });
    await ask([user("Hi.")]);
    expect(JSON.stringify(fake.requests[0].body)).not.toContain("reasoning");
  });

  it("uses Chat Completions for a seed, which Responses lacks", async () => {
    expect(await outgoing("openai", { seed: 1 }, KEYS)).toMatchObject({
      url: "https://api.openai.com/v1/chat/completions",
      body: { seed: 1 },
    });
  });

  it("expands OpenRouter's shorthands and avoids fp4 endpoints", async () => {
    const { body } = await outgoing("openrouter", { model_name: "GPT5_Medium_OR" }, KEYS);
    expect(body).toMatchObject({ model: "openai/gpt-5", reasoning: { enabled: true, effort: "medium" } });
    expect(body.provider.quantizations).not.toContain("fp4");
    const other = await outgoing("openrouter", { model_name: "a/b", reasoning: "high" }, KEYS);
    expect(other.body).toMatchObject({ model: "a/b", reasoning: { effort: "high" } });
  });

  it("speaks Mistral's dialect", async () => {
    const fake = await during(
      fakeOpenAi([{ calls: [{ name: "date__now", id: "" }] }, "Noon."], { extraKeys: "random_seed" }),
    );
    const ask = await modelOf("mistral", { base_url: fake.url, api_key: fake.key, seed: 7, max_completion_tokens: 9 });
    const first = await ask([user("When?")], { tools }, { onText() {} });
    await ask([user("When?"), first.message, ...resultsOf(first), user("Answer now.")], { tools });
    expect(first.message.toolCalls[0].id).toMatch(/^[a-z\d]{9}$/i);
    expect(fake.requests[0].body).toMatchObject({ random_seed: 7, max_tokens: 9 });
    expect(fake.requests[0].body).not.toHaveProperty("stream_options");
    expect(fake.requests[1].body.messages.map(({ role }) => role).slice(-3)).toEqual(["tool", "assistant", "user"]);
  });
});

describe("anthropic", () => {
  it("marks the shared prompt and the latest turn for the cache, and counts what is written", async () => {
    const usage = { input: 100, cacheWrite: 90 };
    const { fake, ask } = await connect("anthropic", [{ calls: [{ name: "date__now" }], usage }, "Noon."]);
    const opening = [{ role: "system", text: "Be brief." }, user("When?")];
    const first = await ask(opening, { tools });
    await ask([...opening, first.message, ...resultsOf(first)], { tools });
    const { system, messages } = fake.requests[1].body;
    expect(first).toMatchObject({ cacheWrite: 90, usage: { input: 100 } });
    expect(system[0].cache_control).toEqual({ type: "ephemeral" });
    expect(messages.map(({ content }) => "cache_control" in content.at(-1))).toEqual([false, false, true]);
  });

  it("marks nothing with `cache: false`", async () => {
    const { fake, ask } = await connect("anthropic", ["Hi."], { cache: false });
    await ask([{ role: "system", text: "Be brief." }, user("Hi.")], { tools });
    expect(JSON.stringify(fake.requests[0].body)).not.toContain("cache_control");
  });

  it.each([
    [{ model_name: "claude-sonnet-4-5" }, { type: "enabled", budget_tokens: 8000 }],
    [
      { model_name: "claude-sonnet-4-20250514", max_completion_tokens: 5000 },
      { type: "enabled", budget_tokens: 4000 },
    ],
    [{ model_name: "claude-opus-4-7" }, { type: "adaptive" }],
    [{ thinking_budget_tokens: 30_000 }, { type: "enabled", budget_tokens: 30_000 }],
  ])("claude_wr thinks with %j, at a full URL", async (config, thinking) => {
    const fake = await during(fakeAnthropic(["Hi."]));
    const env = { ANTHROPIC_AUTH_TOKEN: fake.key, CLAUDE_BASE_URL: `${fake.url}/v1/messages` };
    const reply = await (await modelOf("claude_wr", config, env))([user("Hi.")]);
    expect(reply.message.text).toBe("Hi.");
    expect(fake.requests[0].body.thinking).toEqual(thinking);
  });

  it.each([
    ["refusal", "refusal"],
    ["pause_turn", "pause"],
    ["model_context_window_exceeded", "length"],
  ])("reads the stop reason %s", async (finish, expected) => {
    const { ask } = await connect("anthropic", [{ text: "Well", finish }]);
    expect((await ask([user("Hi.")])).finish).toBe(expected);
  });
});

it.each([
  [{ finish: "MALFORMED_FUNCTION_CALL" }, "malformed-call"],
  [{ finish: "SAFETY" }, "refusal"],
  [{ body: { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } } }, "refusal"],
])("reads Gemini's %j", async (turn, expected) => {
  const { ask } = await connect("gemini", [turn]);
  expect((await ask([user("Hi.")])).finish).toBe(expected);
});
