import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { expect, onTestFinished, test, vi } from "vitest";

import { priceOf } from "@alidade/core";

const usage = { input: 40, cachedInput: 60, output: 20, reasoning: 30 };

function listPrice(providerId, model, { usage, cacheWrite = 0 }) {
  const tokens = {
    input_tokens: usage.input + usage.cachedInput,
    cache_read_tokens: usage.cachedInput,
    cache_write_tokens: cacheWrite,
    output_tokens: usage.output + usage.reasoning,
    output_reasoning_tokens: usage.reasoning,
  };
  return calcPrice(tokens, model, { providerId }).total_price;
}

function setClock(time) {
  vi.setSystemTime(time);
  onTestFinished(() => vi.useRealTimers());
}

test("each token is paid for once (known failure 32)", async () => {
  const model = { provider: "openai", model: "gpt-5" };
  const cached = await priceOf(model, { input: 2, cachedInput: 1, output: 10 });
  expect(cached({ usage })).toBeCloseTo((40 * 2 + 60 * 1 + 50 * 10) / 1e6, 12);
  const plain = await priceOf(model, { input: 2, output: 10 });
  expect(plain({ usage, cacheWrite: 10 })).toBeCloseTo((100 * 2 + 50 * 10) / 1e6, 12);
});

test("an unknown price is not zero, and a free model is (known failure 32)", async () => {
  expect(await priceOf({ provider: "ollama", model: "gpt-5" })).toBeUndefined();
  expect((await priceOf({ provider: "scripted", model: "x", free: true }))({ usage })).toBe(0);
});

test.each([
  ["openai", "gpt-5.99"],
  ["openai", "gpt-4o-my-tune"],
  ["google", "gemini-2.5-pro-ultra"],
  ["anthropic", "claude-sonnet-4-55"],
  ["anthropic", "claude-3-5-sonnet-mini-20250101"],
  ["openai-compatible", "gpt-5"],
])("%s/%s borrows no price", async (provider, model) => {
  expect(await priceOf({ provider, model })).toBeUndefined();
});

test.each([
  ["openai", "gpt-4o-2024-08-06"],
  ["openai", "GPT-4.1"],
  ["anthropic", "claude-sonnet-4-20250514"],
  ["anthropic", "claude-sonnet-4-5-20250929"],
  ["anthropic", "claude-3-7-sonnet-latest"],
  ["google", "models/gemini-2.5-pro"],
  ["google", "gemini-2.5-pro-preview-05-06"],
  ["google", "gemini-2.0-flash-001"],
  ["gemini", "gemini-2.5-flash"],
  ["xai", "grok-4"],
  ["openrouter", "openai/gpt-5"],
])("%s/%s is priced", async (provider, model) => {
  expect((await priceOf({ provider, model }))({ usage })).toBeGreaterThan(0);
});

test("listed models cost what the price package says, tiers and cache writes included", async () => {
  setClock("2026-12-01T12:00:00Z");
  const replies = [{ usage }, { usage: { ...usage, input: 300_000 }, cacheWrite: 1000 }];
  let checked = 0;
  for (const provider of ["openai", "anthropic", "google", "deepseek", "x-ai", "mistral", "perplexity", "openrouter"]) {
    for (const { id } of findProvider({ providerId: provider }).models) {
      const price = await priceOf({ provider, model: id });
      if (!price) continue;
      checked++;
      for (const reply of replies) expect(price(reply), id).toBeCloseTo(listPrice(provider, id, reply), 10);
    }
  }
  expect(checked).toBeGreaterThan(300);
});

test("a price that depends on the hour follows the clock", async () => {
  const price = await priceOf({ provider: "deepseek", model: "deepseek-chat" });
  setClock("2025-06-01T12:00:00Z");
  const byDay = price({ usage });
  setClock("2025-06-01T20:00:00Z");
  expect(price({ usage })).toBeLessThan(byDay);
});
