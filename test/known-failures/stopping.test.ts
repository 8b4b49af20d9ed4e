import { expect, test } from "vitest";

import { benchmark, manyTasks } from "./support.js";

const openAi = (status, code, message, type = "invalid_request_error") => ({
  status,
  body: { error: { message, type, param: null, code } },
});
const anthropic = (status, type, message) => ({ status, body: { type: "error", error: { type, message } } });
const gemini = (code, status, message, details) => ({
  status: code,
  body: { error: { code, message, status, details } },
});

const DAILY = [
  { violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier" }] },
  { retryDelay: "34s" },
];

test.each([
  ["chat", "bad-key", openAi(401, "invalid_api_key", "Incorrect API key provided: sk-ab***yz.")],
  ["responses", "unknown-model", openAi(404, "model_not_found", "The model `gpt-5` does not exist.")],
  [
    "responses",
    "quota-spent",
    openAi(429, "insufficient_quota", "You exceeded your current quota.", "insufficient_quota"),
  ],
  ["chat", "quota-spent", openAi(429, "billing_not_active", "Your account is not active.", "billing_not_active")],
  ["chat", "quota-spent", { status: 429, headers: { "retry-after": "86400" } }],
  ["chat", "requests-refused", openAi(400, null, "Unrecognized request argument supplied: verbosity")],
  ["anthropic", "bad-key", anthropic(401, "authentication_error", "invalid x-api-key")],
  ["anthropic", "unknown-model", anthropic(404, "not_found_error", "model: claude-sonnet-4-6")],
  [
    "anthropic",
    "quota-spent",
    anthropic(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
  ],
  ["gemini", "bad-key", gemini(400, "INVALID_ARGUMENT", "API key not valid.", [{ reason: "API_KEY_INVALID" }])],
  ["gemini", "unknown-model", gemini(404, "NOT_FOUND", "models/gemini-2.5-flash is not found for API version v1beta.")],
  ["gemini", "quota-spent", gemini(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", DAILY)],
  ["gemini", "requests-refused", gemini(400, "FAILED_PRECONDITION", "User location is not supported for the API use.")],
])("row 29: %s stops 300 tasks with one message, as %s (%#)", async (wire, code, reply) => {
  const tasks = manyTasks(300);
  const bench = await benchmark({ wires: [wire], tasks, script: { "*": [reply] } });
  const run = await bench.run();
  expect([run.status, run.error?.code]).toEqual([3, code]);
  expect(bench.fakes[wire].requests.length).toBeLessThan(60);
  expect(run.stderr.match(/ said \(HTTP/g)).toHaveLength(1);
  expect(run.stderr).toContain("--resume");
});

test("row 29: a run whose quota ends half way resumes without paying twice", async () => {
  let allowance = 150;
  const tasks = manyTasks(300);
  const spent = openAi(429, "insufficient_quota", "You exceeded your current quota.");
  const bench = await benchmark({ tasks, script: { "*": () => (allowance-- > 0 ? undefined : spent) } });
  const { summary } = await bench.run();
  expect(summary.failed).toBe(0);
  allowance = 300 - summary.passed;
  expect((await bench.run("--resume", "last")).summary.passed).toBe(300);
});
