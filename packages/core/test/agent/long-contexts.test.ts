import { AlidadeError, estimateTokens, textOf, z } from "@alidade/core";
import { describe, expect, it } from "vitest";

import { runTrial, said, tool } from "#test/agent-trial.js";

const rows = (count, label = "row") =>
  Array.from({ length: count }, (_, index) => `${label} ${index}: value ${index * 7};`).join("\n");
const last = (request) => said(request.messages.at(-1));
const sizeOf = (request) => estimateTokens(request.messages.map(said).join(""));
const isAside = (request) => request.tools === undefined;

function expectCallsPaired({ messages }) {
  const asked = messages.flatMap((message) => message.toolCalls?.map(({ id }) => id) ?? []);
  expect(messages.flatMap((message) => message.callId ?? [])).toEqual(asked);
}

describe("an oversized result", () => {
  const text = rows(10_000);
  const base = { tools: [tool("dump", () => text)], config: { max_result_tokens: 2000, max_iterations: 60 } };

  it("is shortened visibly, kept whole in the journal and open to search (known failure 12)", async () => {
    const search = { call: "search_result", arguments: { id: "r1", query: "ROW 5000:" } };
    const { requests, ofType } = await runTrial({ ...base, script: [{ call: "dump" }, search, "done"] });
    expect(requests[0].tools.map(({ name }) => name)).toEqual(["kit__dump"]);
    expect(last(requests[1])).toMatch(/^row 0:[^]*\[Result r1 is shortened[^]*row 9999: value 69993;$/);
    expect(estimateTokens(last(requests[1]))).toBeLessThan(2150);
    expect(textOf(ofType("tool")[0].result.content)).toBe(text);
    expect(last(requests[2])).toContain("row 5000: value 35000;");
  });

  it("can be read back whole, page by page", async () => {
    let whole = "";
    await runTrial({
      ...base,
      config: { ...base.config, compaction: false },
      script(request, { turn }) {
        if (turn === 0) return { call: "dump" };
        if (turn > 1) whole += last(request).replace(/\n\[Characters .*$/, "");
        const offset = turn === 1 ? "0" : /next page is at offset (\d+)/.exec(last(request))?.[1];
        return offset ? { call: "read_result", arguments: { id: "r1", offset: Number(offset) } } : "done";
      },
    });
    expect(whole).toBe(text);
  });

  it("gives errors that the model can mend for bad paging calls", async () => {
    const calls = [{ id: "r9" }, { id: "r1", offset: 1e9 }, { id: "r1", offset: -1 }, {}].map((args) => ({
      call: "read_result",
      arguments: args,
    }));
    const { requests } = await runTrial({ ...base, script: [{ call: "dump" }, { calls }, "done"] });
    expect(requests[2].messages.slice(-4).map(({ isError }) => isError)).toEqual([true, true, true, true]);
  });

  it("is never cut inside a word, which may be a credential", async () => {
    const key = "sk-live-0123456789abcdefghijklmnopqrstuvwxyz";
    const { requests } = await runTrial({
      ...base,
      tools: [tool("dump", () => `${key} `.repeat(1000))],
      script: [{ call: "dump" }, "done"],
    });
    expect(
      last(requests[1])
        .replaceAll(key, "")
        .replace(/\[Result.*\]/, "")
        .trim(),
    ).toBe("");
  });
});

describe("condensing", () => {
  it("summarises each result on the side, in pieces when it exceeds the window", async () => {
    const { requests, trial } = await runTrial({
      tools: [tool("dump", () => rows(2000))],
      config: { summarize_tool_response: true, context_window: 8000 },
      script: (request, { turn }) => (isAside(request) ? "the gist" : turn ? "done" : { call: "dump" }),
    });
    expect(requests.filter(isAside).map((request) => sizeOf(request) < 8000)).toEqual([true, true, true]);
    expect(last(requests.at(-1))).toMatch(/^(the gist\s+){3}\[Condensed from result r1/);
    expect(trial.turns).toBe(2);
  });

  async function extractWith(replies, wrapper, args = { expected_info: "the value of row 7", table: "t" }) {
    const received = [];
    const run = await runTrial({
      tools: [tool("dump", (given) => (received.push(given), rows(1000)))],
      documents: [
        { kind: "llm", spec: { name: "cheap", type: "test" } },
        { kind: "wrapper", spec: { enabled: true, post_process_llm: { llm: "cheap" }, ...wrapper } },
      ],
      script: (request, { turn }) =>
        isAside(request) ? replies.shift() : turn ? "done" : { call: "dump", arguments: args },
    });
    return { ...run, received, shown: last(run.requests.at(-1)) };
  }

  it("extracts what expected_info asks for with the wrapper's model, trying again after a bad extract", async () => {
    const { requests, received, shown, ofType } = await extractWith(["", rows(900), "49"]);
    expect(requests[0].tools[0].inputSchema.properties).toHaveProperty("expected_info");
    expect(received).toEqual([{ table: "t" }]);
    expect(last(requests[1])).toContain("the value of row 7");
    expect(ofType("model").map(({ llm }) => llm)).toEqual(["model", "cheap", "cheap", "cheap", "model"]);
    expect(shown).toMatch(/^49\n/);
  });

  it.each([
    ["no extract is usable", [rows(900)], { skip_iteration_on_size_failure: true }, undefined],
    ["it is under the threshold", [], { token_threshold: 100_000 }, undefined],
    ["no goal is given", [], {}, {}],
  ])("keeps the result when %s", async (_, replies, wrapper, args) => {
    expect((await extractWith(replies, wrapper, args)).shown).toBe(rows(1000));
  });

  it("counts an extraction that times out as our fault", async () => {
    const { trial } = await extractWith([{ text: "49", delay: 60 }], { llm_timeout: 0.01 });
    expect(trial).toMatchObject({ status: "errored", error: { code: "model-timeout" } });
  });
});

describe("compaction", () => {
  const tools = [tool("page", ({ n }) => rows(150, `page ${n}`))];
  const twoPages = (n) => ({
    calls: [n, n + 0.5].map((each) => ({ call: "page", arguments: { n: each } })),
    reasoning: `thinking ${n}`,
  });

  it("shelves old results before the window fills, keeping replies intact and results readable (known failures 12, 27)", async () => {
    const script = [
      ...Array.from({ length: 12 }, (_, n) => twoPages(n)),
      { call: "read_result", arguments: { id: "r1" } },
      "done",
    ];
    const { requests, ofType } = await runTrial({
      tools,
      config: { context_window: 10_000, max_iterations: 20 },
      script,
    });
    expect(Math.max(...requests.map(sizeOf))).toBeLessThan(8000);
    requests.forEach(expectCallsPaired);
    const replies = requests.at(-1).messages.filter(({ role }) => role === "assistant");
    expect(replies).toEqual(
      ofType("model")
        .slice(0, -1)
        .map(({ reply }) => reply.message),
    );
    expect(last(requests.at(-1))).toContain(rows(150, "page 0"));
    expect(ofType("notice").map(({ code }) => code)).toContain("history-compacted");
  });

  it("replaces whole old turns with notes when that is not enough", async () => {
    let turns = 0;
    const { requests, trial } = await runTrial({
      tools,
      config: { context_window: 10_000, max_iterations: 20 },
      script: (request) =>
        isAside(request) ? "my notes" : turns++ < 10 ? { ...twoPages(turns), text: rows(300, "musing") } : "done",
    });
    const { messages } = requests.at(-1);
    expect(messages.slice(0, 2)).toEqual(requests[0].messages);
    expect(said(messages[2])).toContain("my notes");
    expect(Math.max(...requests.map(sizeOf))).toBeLessThan(10_000);
    requests.forEach(expectCallsPaired);
    expect(trial).toMatchObject({ answer: "done", turns: 11 });
  });

  it("leaves results alone when the question itself exceeds the window that was assumed", async () => {
    const task = { question: rows(2000, "question") };
    const { requests } = await runTrial({
      tools,
      task,
      config: { context_window: 10_000 },
      script: [twoPages(1), twoPages(2), "done"],
    });
    expect(said(requests[2].messages[3])).toBe(rows(150, "page 1"));
  });

  it("journals a long conversation in proportion to what was said", async () => {
    const bytesAfter = async (turns) => {
      const script = (_, { turn }) => (turn < turns ? { call: "page", arguments: { n: turn } } : "done");
      const { events } = await runTrial({ tools, config: { context_window: 30_000, max_iterations: 300 }, script });
      return JSON.stringify(events).length;
    };
    expect(await bytesAfter(200)).toBeLessThan(2.6 * (await bytesAfter(100)));
  });

  function overflowingAt(tokens) {
    let turns = 0;
    return (request) => {
      if (sizeOf(request) > tokens) throw new AlidadeError("context-limit", "Too long.", { stop: "context-limit" });
      return isAside(request) ? "my notes" : turns++ < 6 ? twoPages(turns) : "done";
    };
  }

  it.each([6000, 1500])(
    "recovers from an overflow at %i tokens without an identical retry (known failure 31)",
    async (tokens) => {
      const { requests, trial } = await runTrial({
        tools,
        config: { max_iterations: 9 },
        script: overflowingAt(tokens),
      });
      expect(trial).toMatchObject({ status: "passed", answer: "done" });
      expect(requests.some((request) => sizeOf(request) > tokens)).toBe(true);
      expect(new Set(requests.map((request) => JSON.stringify(request.messages))).size).toBe(requests.length);
    },
  );

  it.each([
    ["it is off", { compaction: false }, 1500, 2],
    ["nothing can go", {}, 10, 1],
  ])("fails with its own stop reason when %s (known failure 31)", async (_, config, tokens, asked) => {
    const { requests, trial } = await runTrial({ tools, config, script: overflowingAt(tokens) });
    expect(trial).toMatchObject({ status: "failed", stop: "context-limit" });
    expect(requests).toHaveLength(asked);
  });
});

it("lets the model search hundreds of tools, with one unchanging pair of schemas", async () => {
  const filler = Array.from({ length: 300 }, (_, n) =>
    tool(`list_records_${n}`, () => "no", { description: `Lists the records of table ${n}.` }),
  );
  const refund = tool("issueRefund", ({ invoice }) => `refunded ${invoice}`, {
    description: "Pays back an invoice.",
    input: z.object({ invoice: z.string() }),
  });
  const { requests, trial } = await runTrial({
    tools: [...filler, refund],
    config: { tool_search: true },
    script: [
      { call: "find_tools", arguments: { query: "refunds of invoices", limit: 2 } },
      { call: "call_tool", arguments: { name: "kit__issueRefund", arguments: { invoice: "A-1" } } },
      "done",
    ],
  });
  expect(requests[0].tools.map(({ name }) => name)).toEqual(["alidade__find_tools", "alidade__call_tool"]);
  expect(requests[2].tools).toBe(requests[0].tools);
  expect(JSON.parse(last(requests[1]).split("\n")[0])).toMatchObject({
    name: "kit__issueRefund",
    inputSchema: { required: ["invoice"] },
  });
  expect(last(requests[2])).toBe("refunded A-1");
  expect(trial.tools).toHaveProperty(["kit.issueRefund", "calls"], 1);
});
