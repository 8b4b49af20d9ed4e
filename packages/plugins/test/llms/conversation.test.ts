import { describe, expect, it } from "vitest";

import { connect, FORMATS, resultsOf, tools, user } from "./harness.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const picture = [
  { type: "text", text: "Here." },
  { type: "image", mediaType: "image/png", data: PIXEL },
];
const read = (path, more) => ({ name: "files__read", arguments: { path }, ...more });
const stored = (message) => JSON.parse(JSON.stringify(message));
const cases = Object.keys(FORMATS).flatMap((format) => [
  [format, "whole"],
  [format, "streamed"],
]);

describe.each(cases)("%s, %s", (format, mode) => {
  const options = mode === "streamed" ? { onText: () => {} } : {};

  /** Asks, answers every call, and asks again, with the first reply as the journal would give it back. */
  async function twoTurns(script, { content, config } = {}) {
    const { fake, ask } = await connect(format, script, config);
    const opening = [{ role: "system", text: "Be brief." }, user("Read both.")];
    const first = await ask(opening, { tools }, options);
    const history = [...opening, stored(first.message), ...resultsOf(first, content)];
    const second = await ask(history, { tools }, options);
    return { fake, ask, first, second, history };
  }

  it("sends reasoning and signatures back intact (known failure 27) (known failure 28)", async () => {
    const { fake, first, second } = await twoTurns([
      { reasoning: "Two files, so two calls.", text: "Reading…", calls: [read("a"), read("é😀")] },
      "Both say done.",
    ]);
    expect(first.message).toMatchObject({
      text: "Reading…",
      reasoning: "Two files, so two calls.",
      toolCalls: [read("a"), read("é😀")],
    });
    expect(second).toMatchObject({ finish: "stop", message: { text: "Both say done.", toolCalls: [] } });
    expect(fake.requests[1]).toMatchObject({ system: "Be brief.", results: ["done", "done"] });
    expect(JSON.stringify(fake.requests[1].body)).toContain("Two files, so two calls.");
  });

  it("counts each token once (known failure 32)", async () => {
    const usage = { input: 40, cachedInput: 60, output: 20, reasoning: 30 };
    const { ask } = await connect(format, [{ text: "Hi.", usage }]);
    expect((await ask([user("Hi.")], {}, options)).usage).toEqual(usage);
  });

  it("pairs calls whose ids are empty or used before (known failure 23)", async () => {
    const { ask, first, second, history } = await twoTurns([
      { calls: [read("a", { id: "" }), read("b", { id: "" }), read("c", { id: "call_0" })] },
      { calls: [read("d", { id: "call_0" })] },
      "Done.",
    ]);
    const ids = [...first.message.toolCalls, ...second.message.toolCalls].map(({ id }) => id);
    expect(new Set(ids).size).toBe(4);
    expect(ids[2]).toBe("call_0");
    const third = await ask([...history, second.message, ...resultsOf(second)], { tools }, options);
    expect(third.message.text).toBe("Done.");
  });

  it("reads no arguments as an empty object (known failure 22)", async () => {
    const empty = ["chat", "responses"].includes(format) ? "" : {};
    const { first, second } = await twoTurns([{ calls: [{ name: "date__now", arguments: empty }] }, "Noon."]);
    expect(first.message.toolCalls).toEqual([{ id: expect.any(String), name: "date__now", arguments: {} }]);
    expect(second.message.text).toBe("Noon.");
  });

  if (format !== "gemini") {
    it.each(["length", undefined])("marks cut arguments, finish %s (known failure 24)", async (finish) => {
      const calls = [read("whole"), { name: "files__read", arguments: '{"path":"a' }];
      const { first, second } = await twoTurns([{ calls, finish }, "Sorry."]);
      expect(first.message.toolCalls[0].malformed).toBeUndefined();
      expect(first.message.toolCalls[1]).toMatchObject({ arguments: {}, malformed: expect.stringMatching(/cut off/) });
      expect(second.message.text).toBe("Sorry.");
    });
  }

  it("sends a tool's image as an image (known failure 10)", async () => {
    const { fake } = await twoTurns([{ calls: [read("a"), read("b")] }, "Two pixels."], { content: picture });
    const { body, results } = fake.requests[1];
    expect(JSON.stringify(body).match(/(?:"data":"|data:image\/png;base64,)iVBOR/g)).toHaveLength(2);
    expect(results.join()).not.toContain(PIXEL);
  });

  it("gives a placeholder to a model that refuses images (known failure 10)", async () => {
    const script = ({ turn, body, results }) => {
      if (turn === 0) return { calls: [read("a")] };
      return JSON.stringify(body).includes(PIXEL)
        ? { status: 400, error: "Image input is not supported." }
        : results[0];
    };
    const learned = await twoTurns(script, { content: picture });
    expect(learned.second.message.text).toBe("Here.\n[image/png image]");
    const told = await twoTurns(script, { content: picture, config: { vision: false } });
    expect(told.fake.requests).toHaveLength(2);
  });

  it("accepts empty results, an empty reply, half a surrogate pair and another provider's turn", async () => {
    const { ask } = await connect(format, ["Fine."]);
    const foreign = {
      role: "assistant",
      text: "",
      toolCalls: [{ id: "x.y:0", ...read("a") }],
      raw: { format: "other" },
    };
    const silent = { role: "assistant", text: "", toolCalls: [] };
    const history = [user("Cut \ud83d"), foreign, ...resultsOf({ message: foreign }, []), silent, user("Go on.")];
    expect((await ask(history, { tools }, options)).message.text).toBe("Fine.");
  });

  it("tells a reply that met the token limit", async () => {
    const { ask } = await connect(format, [{ text: "Once upon", finish: "length" }]);
    expect((await ask([user("A story.")], {}, options)).finish).toBe("length");
  });
});

describe.each(Object.keys(FORMATS))("%s", (format) => {
  it("streams the text in pieces", async () => {
    const { ask } = await connect(format, [{ reasoning: "Private.", text: "A reply of several pieces." }]);
    const pieces = [];
    await ask([user("Hi.")], {}, { onText: (text) => pieces.push(text) });
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.join("")).toBe("A reply of several pieces.");
  });

  it("sends sampling values only when they are set", async () => {
    const unset = await connect(format, ["Hi."]);
    await unset.ask([user("Hi.")], { tools });
    expect(JSON.stringify(unset.fake.requests[0].body)).not.toMatch(/temperature|top_?p|seed|penalty|effort|parallel/i);
    const set = await connect(format, ["Hi."], { temperature: 0, max_completion_tokens: 77, reasoning_effort: "low" });
    await set.ask([user("Hi.")]);
    for (const sent of [/"temperature":0/, /tokens":77/i, /"low"/i]) {
      expect(JSON.stringify(set.fake.requests[0].body)).toMatch(sent);
    }
  });

  it("keeps the tools in view when calls are forbidden", async () => {
    const { fake, ask } = await connect(format, ["Hi."]);
    await ask([user("Hi.")], { tools, toolChoice: "none" });
    await ask([user("Hi.")], { tools: [], toolChoice: "none" });
    expect(fake.requests[0].tools).toEqual(["files__read", "date__now"]);
    expect(JSON.stringify(fake.requests[0].body)).toMatch(/"none"/i);
  });

  const responseSchema = { type: "object", properties: { score: { type: "number", minimum: 0 } }, required: ["score"] };

  it("asks for a reply of the given shape, with tools or without", async () => {
    const { fake, ask } = await connect(format, ['{"score":1}']);
    await ask([user("Rate it.")], { responseSchema });
    await ask([user("Rate it.")], { responseSchema, tools });
    expect(JSON.stringify(fake.requests[0].body)).toContain('"score":{"type":"number"');
    expect(fake.refusals).toEqual([]);
  });

  it("does without a reply schema that the model refuses", async () => {
    const { fake, ask } = await connect(format, ({ body }) =>
      JSON.stringify(body).includes("score") ? { status: 400, error: "This response_format is unavailable" } : "{}",
    );
    await ask([user("Rate it.")], { responseSchema });
    await ask([user("Again.")], { responseSchema });
    expect(fake.requests).toHaveLength(3);
  });
});
