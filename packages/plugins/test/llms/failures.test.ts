import { describe, expect, it } from "vitest";

import { connect, FORMATS, user } from "./harness.js";

async function failure(format, turn, config, options) {
  const { fake, ask } = await connect(format, [turn], config);
  const error = await ask([user("Hi.")], {}, options).then(
    () => expect.unreachable(),
    (error) => error,
  );
  expect(fake.requests).toHaveLength(1);
  return error;
}

const stream = (...events) => ({
  headers: { "content-type": "text/event-stream" },
  body: events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join(""),
});

describe.each(Object.keys(FORMATS))("%s", (format) => {
  it.each([
    [{ "retry-after": "2" }, 2000],
    [{ "retry-after": "86400" }, 86_400_000],
    [{ "retry-after-ms": "250", "retry-after": "1" }, 250],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
    [{ "retry-after": "soon" }, undefined],
  ])("passes on the wait in %j (known failure 29)", async (headers, retryAfterMs) => {
    const error = await failure(format, { status: 429, headers });
    expect(error).toMatchObject({ code: "rate-limited", retryable: true, retryAfterMs });
  });

  it.each([
    [429, "You exceeded your current quota: insufficient_quota", { code: "quota-spent", fatal: true }],
    [429, "Rate limit reached on requests per day (RPD)", { code: "quota-spent", fatal: true, retryable: false }],
    [400, "Your credit balance is too low", { code: "quota-spent", fatal: true }],
    [402, "Pay up", { code: "quota-spent", fatal: true }],
    [400, "API key not valid. Please pass a valid API key.", { code: "bad-key", fatal: true }],
    [404, "model: claude-nope", { code: "unknown-model", fatal: true }],
    [400, "Unsupported parameter: 'temperature'", { code: "bad-setting", fatal: true }],
    [400, "Something else", { code: "bad-request", fatal: false, retryable: false }],
    [500, "Oops", { code: "unavailable", retryable: true }],
    [529, "Overloaded", { code: "unavailable", retryable: true }],
  ])("classifies %i %s", async (status, said, expected) => {
    const error = await failure(format, { status, error: said });
    expect(error).toMatchObject({ ...expected, message: expect.stringContaining(said) });
  });

  it.each([
    "This model's maximum context length is 8192 tokens. Reduce max_tokens.",
    "prompt is too long: 210000 tokens > 200000 maximum",
    "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    "the request exceeds the available context size, try increasing it",
  ])("fails the trial, with no retry, on: %s (known failure 31)", async (said) => {
    const error = await failure(format, { status: 400, error: said });
    expect(error).toMatchObject({ stop: "context-limit", retryable: false, fatal: false });
  });

  it("names where a refused key came from, and never shows it", async () => {
    expect(await failure(format, "", { api_key: "wrong" })).toMatchObject({
      code: "bad-key",
      fatal: true,
      message: expect.stringContaining("Check the key in api_key"),
    });
    const echoed = await failure(format, { status: 401, error: "Bad key fake-key-0123456789abcdef" });
    expect(echoed.message).toMatch(/_API_KEY\. .* Bad key \[key\]$/);
  });

  it.each([{}, { onText() {} }])("sees an error body under status 200", async (options) => {
    const error = await failure(format, { body: { error: { code: 429, message: "Slow down" } } }, {}, options);
    expect(error).toMatchObject({ code: "rate-limited", message: expect.stringContaining("Slow down") });
  });

  it.each([
    [{ status: 502, body: "<h1>Bad gateway</h1>", headers: { "content-type": "text/html" } }, /Bad gateway/],
    [{ status: 503, body: { message: "No error field" } }, /No error field/],
    [{ status: 503, body: "" }, /HTTP 503/],
    [{ body: "<html>Sign in</html>" }, /not JSON/],
    [{ body: {} }, /failed/],
  ])("reports a body of another shape: %j", async (turn, message) => {
    expect(await failure(format, turn)).toMatchObject({ retryable: true, message: expect.stringMatching(message) });
  });

  it("never takes a cut stream for an answer", async () => {
    const error = await failure(format, { text: "A long reply that never ends.", cut: true }, {}, { onText() {} });
    expect(error).toMatchObject({ retryable: true, message: expect.stringContaining("stream ended") });
  });

  it("sees an error inside a stream", async () => {
    const type = format === "gemini" ? undefined : "error";
    const turn = stream({ type, error: { type: "overloaded_error", code: 503, message: "Overloaded" } });
    const error = await failure(format, turn, {}, { onText() {} });
    expect(error).toMatchObject({ code: "unavailable", message: expect.stringContaining("Overloaded") });
  });

  it("says which limit fired (known failure 30)", async () => {
    const { ask } = await connect(format, [{ delayMs: 600_000 }], { timeout: 0.05 });
    await expect(ask([user("Hi.")])).rejects.toMatchObject({
      code: "timeout",
      retryable: true,
      message: expect.stringContaining("`timeout` of 0.05 s"),
    });
  });

  it("gives back the caller's own reason for aborting", async () => {
    const controller = new AbortController();
    const reason = new Error("Interrupted.");
    const { ask } = await connect(format, () => (controller.abort(reason), { delayMs: 600_000 }));
    await expect(ask([user("Hi.")], {}, { signal: controller.signal })).rejects.toBe(reason);
  });

  it("says when nothing listens", async () => {
    const { fake, ask } = await connect(format, ["Hi."]);
    await fake.close();
    await expect(ask([user("Hi.")])).rejects.toMatchObject({
      retryable: true,
      message: expect.stringMatching(/ECONNREFUSED.*base URL/),
    });
  });
});

it("waits until a date in Retry-After (known failure 29)", async () => {
  const headers = { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() };
  const { retryAfterMs } = await failure("chat", { status: 429, headers });
  expect(retryAfterMs / 3_600_000).toBeCloseTo(1, 1);
});

it("tells Gemini's quota for a minute from that for a day (known failure 29)", async () => {
  const exceeded = (quotaId) => ({
    status: 429,
    body: {
      error: {
        code: 429,
        message: "You exceeded your current quota, please check your plan and billing details.",
        details: [{ violations: [{ quotaId }] }, { retryDelay: "17s" }],
      },
    },
  });
  expect(await failure("gemini", exceeded("GenerateRequestsPerMinutePerProject"))).toMatchObject({
    code: "rate-limited",
    retryAfterMs: 17_000,
  });
  expect((await failure("gemini", exceeded("GenerateRequestsPerDayPerProject"))).code).toBe("quota-spent");
});
