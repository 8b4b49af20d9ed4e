import { serverLog } from "#test/mcp.js";
import { describe, expect, test } from "vitest";

import { benchmark, call, calls, EVERY_WIRE, shared } from "./support.js";

const count = (more, args = {}) => call("box__count", args, more);

describe.each([false, true])("with stream: %s", (stream) => {
  test("rows 22 to 28 and 32: odd calls, odd endings, reasoning and usage", async () => {
    const log = serverLog();
    const forever = (turn) => () => turn;
    // Gemini, and Anthropic when it does not stream, give arguments only as whole objects.
    const takesText = (wire) => wire !== "gemini" && (stream || wire !== "anthropic");
    const cut = (finish) => (_request, wire) =>
      takesText(wire)
        ? { ...calls(call("box__pid", '{"path":"a')), finish }
        : {
            calls: wire === "gemini" ? [] : [call("box__pid")],
            finish: wire === "gemini" ? "MALFORMED_FUNCTION_CALL" : "length",
          };
    const bench = await benchmark({
      wires: EVERY_WIRE,
      llm: { stream },
      servers: { box: shared(log.quirk) },
      agent: { max_iterations: 5 },
      script: {
        "no arguments": ({ turn }, wire) => (turn ? undefined : calls(count({}, takesText(wire) ? "" : {}))),
        "bad ids": [
          calls(count({ id: "" }), count({ id: "" })),
          calls(count({ id: "same" })),
          calls(count({ id: "same" }), count({ id: "same" })),
        ],
        "cut and said so": cut("length"),
        "cut and not said": cut(undefined),
        "no calls": forever({ finish: "tool_calls" }),
        "stop with a call": [{ ...calls(count()), finish: "stop" }],
        endless: () => calls(count()),
        thinking: Array(2).fill({
          ...calls(count({ extra: { extra_content: { signature: "s" } } }), count()),
          reasoning: "Hm.",
        }),
        usage: [{ text: "done", usage: { input: 40, cachedInput: 60, output: 20, reasoning: 30 } }],
      },
    });
    const run = await bench.run();
    expect(bench.refusals()).toEqual([]);
    expect(log.of("tools/call").filter(({ tool }) => tool === "pid")).toEqual([]);
    for (const wire of EVERY_WIRE) {
      const outcome = (question) => [run.trial(question, wire).stop, bench.results(question, wire).length];
      expect(outcome("no arguments")).toEqual(["answered", 1]);
      expect(outcome("bad ids")).toEqual(["answered", 5]);
      expect(outcome("stop with a call")).toEqual(["answered", 1]);
      expect(outcome("thinking")).toEqual(["answered", 4]);
      expect(outcome("no calls")).toEqual(["empty-reply", 0]);
      expect(outcome("endless")).toEqual(["step-limit", 4]);
      for (const question of ["cut and said so", "cut and not said"]) {
        expect(run.trial(question, wire).stop).toBe("malformed-call");
        expect(bench.requests(question, wire)).toHaveLength(3);
      }
      expect(JSON.stringify(bench.requests("endless", wire).at(-1).body)).toMatch(/"none"/i);
      expect(run.trial("usage", wire).usage).toEqual({ input: 40, cachedInput: 60, output: 20, reasoning: 30 });
    }
    const [first, second] = bench
      .requests("thinking", "chat")[1]
      .body.messages.find((one) => one.tool_calls).tool_calls;
    expect([first.extra_content, second.extra_content]).toEqual([{ signature: "s" }, undefined]);
  });
});

test("row 22: an integer above 2^53 in the arguments is refused, never rounded", async () => {
  const log = serverLog();
  const wires = ["chat", "responses", "anthropic"];
  const content = '[{"type":"tool_use","id":"a","name":"box__count","input":{"id":9007199254740993}}]';
  const bench = await benchmark({
    wires,
    servers: { box: shared(log.quirk) },
    script: {
      go: ({ turn }, wire) =>
        turn
          ? undefined
          : wire === "anthropic"
            ? { body: `{"content":${content}}` }
            : calls(count({}, '{"id":9007199254740993}')),
    },
  });
  expect((await bench.run()).summary.passed).toBe(3);
  expect(log.of("tools/call")).toEqual([]);
  for (const wire of wires) expect(bench.results("go", wire)[0]).toContain("Write it as a string");
});

test("rows 27 and 28: reasoning and signatures go back unchanged after a resume", async () => {
  let isDown = true;
  const bench = await benchmark({
    wires: EVERY_WIRE,
    llm: { max_retries: 0 },
    servers: { box: shared("read-only") },
    script: {
      go: ({ turn }) => (turn === 0 ? { ...calls(count()), reasoning: "Hm." } : isDown ? { status: 500 } : undefined),
    },
  });
  expect((await bench.run()).summary.errored).toBe(4);
  isDown = false;
  expect((await bench.run("--resume", "last")).summary.passed).toBe(4);
  expect(bench.refusals()).toEqual([]);
  for (const wire of EVERY_WIRE) expect(bench.requests("go", wire).map(({ turn }) => turn)).toEqual([0, 1, 1]);
});

test("row 29: a 429 is retried after the wait that it names, and never with retries off", async () => {
  const times = {};
  const once =
    (headers) =>
    ({ question }, wire) =>
      (times[`${question} ${wire}`] ??= []).push(Date.now()) === 1 ? { status: 429, headers: headers() } : undefined;
  const script = {
    seconds: once(() => ({ "retry-after": "2" })),
    date: once(() => ({ "retry-after": new Date(Date.now() + 3000).toUTCString() })),
  };
  const [patient, hasty] = await Promise.all([
    benchmark({ wires: EVERY_WIRE, script }),
    benchmark({ wires: EVERY_WIRE, script: { go: [{ status: 429 }] }, llm: { max_retries: 0 } }),
  ]);
  const [waited, refused] = await Promise.all([patient.run(), hasty.run()]);
  expect(waited.summary.passed).toBe(8);
  for (const [first, second] of Object.values(times)) expect(second - first).toBeGreaterThan(1900);
  expect(refused.summary.errored).toBe(4);
  for (const wire of EVERY_WIRE) expect(hasty.requests("go", wire)).toHaveLength(1);
});

test("row 30: a reply that is held back ends at the llm's own timeout, which the error names", async () => {
  const script = { go: [{ text: "done", delayMs: 600_000 }] };
  const run = await (await benchmark({ wires: EVERY_WIRE, script, llm: { timeout: 0.5, max_retries: 0 } })).run();
  for (const wire of EVERY_WIRE) expect(run.trial("go", wire).error.message).toContain("`timeout` of 0.5 s");
});

test("row 31: an overflow is compacted or fails the trial, and is never sent again", async () => {
  const overflows = {
    chat: "This model's maximum context length is 128000 tokens. However, your messages resulted in 130000 tokens.",
    responses: "Your input exceeds the context window of this model. Please adjust your input and try again.",
    anthropic:
      "input length and `max_tokens` exceed context limit: 188240 + 16000 > 200000, decrease input length or `max_tokens` and try again",
    gemini: "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
  };
  const script = {
    go: ({ turn, results }, wire) =>
      Buffer.byteLength(results.join()) > 25_000
        ? { status: 400, error: overflows[wire] }
        : [0, 1, 2].includes(turn)
          ? { ...calls(call("box__big", { bytes: 10_000 })), reasoning: "More." }
          : undefined,
  };
  for (const compaction of [true, false]) {
    const bench = await benchmark({ wires: EVERY_WIRE, script, servers: { box: shared() }, agent: { compaction } });
    const run = await bench.run();
    expect(bench.refusals()).toEqual([]);
    for (const wire of EVERY_WIRE) {
      expect(run.trial("go", wire)).toMatchObject(
        compaction ? { status: "passed" } : { status: "failed", stop: "context-limit" },
      );
      const bodies = bench.requests("go", wire).map(({ body }) => JSON.stringify(body));
      expect(new Set(bodies).size).toBe(bodies.length);
    }
  }
});
