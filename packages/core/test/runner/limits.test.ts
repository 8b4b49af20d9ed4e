import { setTimeout as delay } from "node:timers/promises";

import { AlidadeError } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { numbered, task } from "#test/spec.js";
import { setUp } from "./harness.js";

const limited = (retryAfterMs) => new AlidadeError("rate-limited", "429.", { retryable: true, retryAfterMs });
const many = (count) => numbered(count, () => task("q", "a"));
const failing = (error) => () => {
  throw error;
};

describe("retries (known failure 29)", () => {
  it("waits as told", async () => {
    let calls = 0;
    const { run, sleeps } = setUp({ tasks: many(1), script: () => (calls++ ? "a" : failing(limited(20))()) });
    expect((await run()).summary.passed).toBe(1);
    expect(sleeps).toEqual([20]);
  });

  it.each([0, 2])("makes %i retries when told to", async (retries) => {
    const { run, requests } = setUp({
      llm: { config: { max_retries: retries } },
      tasks: many(1),
      script: failing(limited()),
    });
    expect((await run()).summary.errored).toBe(1);
    expect(requests).toHaveLength(retries + 1);
  });

  it("stops the run when asked to wait a day", async () => {
    const { run, sleeps } = setUp({ tasks: many(50), script: failing(limited(86_400_000)) });
    expect(await run()).toMatchObject({ status: "stopped", error: { code: "quota-spent" } });
    expect(sleeps).toEqual([]);
  });
});

describe("failing early and once", () => {
  it("stops after a few calls on a bad key, and resumes once it is mended", async () => {
    let isMended = false;
    const { run, requests } = setUp({
      tasks: many(300),
      script: () => (isMended ? "a" : failing(new AlidadeError("bad-key", "Check the key.", { fatal: true }))()),
    });
    const stopped = await run();
    expect(stopped).toMatchObject({ status: "stopped", planned: 300, error: { code: "bad-key" } });
    expect(requests.length).toBeLessThanOrEqual(8);
    isMended = true;
    expect(await run({ resume: "last" })).toMatchObject({
      runId: stopped.runId,
      summary: { trials: 300, passed: 300 },
    });
  });

  it("stops when the provider stays down", async () => {
    const { run } = setUp({
      tasks: many(300),
      script: failing(new AlidadeError("unavailable", "Refused.", { retryable: true })),
    });
    const result = await run();
    expect(result.error.code).toBe("provider-down");
    expect(result.summary.errored).toBeLessThan(25);
  });
});

describe("adaptive concurrency", () => {
  function provider(capacity) {
    const seen = { inFlight: 0, most: 0, refused: 0 };
    async function script() {
      if (seen.inFlight >= capacity) throw (seen.refused++, limited());
      seen.most = Math.max(seen.most, ++seen.inFlight);
      await delay(100);
      seen.inFlight--;
      return "a";
    }
    return { seen, script };
  }

  it("widens while the provider keeps up", async () => {
    const { seen, script } = provider(Infinity);
    await setUp({ tasks: many(300), script }).run();
    expect(seen.most).toBeGreaterThan(40);
  });

  it("backs off on 429, so that its own load errors no trial", async () => {
    const { seen, script } = provider(6);
    expect((await setUp({ tasks: many(150), script }).run()).summary.passed).toBe(150);
    expect(seen.refused).toBeLessThan(150);
  });
});

describe("the cost limit", () => {
  const script = () => ({ text: "a", usage: { input: 100_000, output: 0 } });

  it("stops resumably, within one call of the limit, and counts earlier spending", async () => {
    const { run, requests } = setUp({ llm: { price: { input: 10, output: 0 } }, tasks: many(40), script });
    const stopped = await run({ maxCost: 9.5 });
    expect(stopped).toMatchObject({ status: "stopped", error: { code: "budget-spent" }, summary: { errored: 0 } });
    expect(requests).toHaveLength(10);
    await run({ resume: "last", maxCost: 20 });
    expect(requests).toHaveLength(20);
    expect((await run({ resume: "last" })).summary.passed).toBe(40);
    expect(requests).toHaveLength(40);
  });

  it("refuses to start on an unknown price, which otherwise shows as unknown (known failure 32)", async () => {
    const { run, requests } = setUp({ tasks: many(1), script });
    await expect(run({ maxCost: 1 })).rejects.toMatchObject({ code: "unknown-price", invalidInput: true });
    expect(requests).toHaveLength(0);
    expect((await run()).trials[0].cost).toBeNull();
  });
});
