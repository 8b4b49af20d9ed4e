import { expect, test } from "vitest";

import { benchmark, call, calls, EVERY_WIRE, shared, text } from "./support.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const image = { type: "image", mimeType: "image/png", data: PIXEL };
const reply = (result) => call("box__reply", { result });

test("rows 7 to 11: errors, structured data, images and nothing all reach the model", async () => {
  const bench = await benchmark({
    wires: EVERY_WIRE,
    servers: { box: shared(), slow: { ...shared(), timeout: 0.1 } },
    agent: { servers: [{ name: "box", permissions: [{ tool: "pid", action: "reject" }] }, { name: "slow" }] },
    script: {
      error: [calls(reply({ isError: true, content: [text("db down")], structuredContent: { n: 1 } }))],
      structured: [
        calls(
          reply({ content: [text("2 rows")], structuredContent: { rows: [1, 2] } }),
          reply({ content: [], structuredContent: { rows: [3] } }),
          reply({ content: [text('{ "rows": [4] }')], structuredContent: { rows: [4] } }),
        ),
      ],
      image: [calls(reply({ content: [image], structuredContent: { ok: true } }), call("box__count"))],
      "error with image": [calls(reply({ isError: true, content: [text("no such button"), image] }))],
      nothing: [calls(reply({ content: [] }), reply({}), call("box__pid"), call("box__absent"), call("slow__hang"))],
    },
  });
  const run = await bench.run();
  expect(bench.refusals()).toEqual([]);
  expect(run.summary).toMatchObject({ trials: 20, passed: 20 });

  const marks = {
    chat: /"Error: db down/,
    responses: /"Error: db down/,
    anthropic: /"is_error":true/,
    gemini: /"error":"db down/,
  };
  for (const wire of EVERY_WIRE) {
    const sent = (question) => JSON.stringify(bench.requests(question, wire).at(-1).body);
    expect(sent("error")).toMatch(marks[wire]);
    expect(bench.results("error", wire)[0]).toContain('{"n":1}');
    expect(bench.results("structured", wire)).toEqual(['2 rows\n{"rows":[1,2]}', '{"rows":[3]}', '{ "rows": [4] }']);
    for (const question of ["image", "error with image"]) {
      expect(sent(question)).toMatch(/"(?:data|url|image_url)":"(?:data:image\/png;base64,)?iVBOR/);
      expect(bench.results(question, wire).join()).not.toContain(PIXEL);
    }
    expect(bench.results("nothing", wire).map((result) => result.length > 0)).toEqual(Array(5).fill(true));
  }
});

test("row 12: a large result is shortened with a marker, kept whole in the store, and never parted from its call", async () => {
  const big = call("box__big", { bytes: 200_000 });
  const bench = await benchmark({
    wires: EVERY_WIRE,
    servers: { box: shared() },
    agent: { max_result_tokens: 2000, context_window: 8000 },
    script: { go: Array(4).fill({ ...calls(big, big), reasoning: "More." }) },
  });
  const run = await bench.run();
  expect(bench.refusals()).toEqual([]);
  expect(run.summary.passed).toBe(4);
  for (const wire of EVERY_WIRE) {
    const requests = bench.requests("go", wire);
    expect(requests[1].results[0]).toContain("is shortened");
    expect(Math.max(...requests.map(({ results }) => Buffer.byteLength(results.join())))).toBeLessThan(32_000);
  }
  const shown = await bench.command(["show", "last", "tasks", "--agent", "chat", "--json"]);
  expect(shown.stdout.includes("é".repeat(100_000))).toBe(true);
});
