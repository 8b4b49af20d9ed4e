import { expect, it } from "vitest";

import { connect, resultsOf, tools, user } from "./harness.js";

const streamOf = (...deltas) => ({
  headers: { "content-type": "text/event-stream" },
  body: [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: "stop" }]
    .map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`)
    .join(""),
});
const whole = (message, usage) => ({ body: { choices: [{ message, finish_reason: "stop" }], usage } });
const watched = { onText() {} };

it.each([undefined, 0])("tells streamed calls apart when every index is %s (known failure 23)", async (index) => {
  const piece = (call) => ({ tool_calls: [{ index, function: call }] });
  const { ask } = await connect("chat", [
    streamOf(
      piece({ name: "files__read", arguments: '{"pa' }),
      piece({ arguments: 'th":"a"}' }),
      piece({ name: "files__read", arguments: '{"path":"b"}' }),
    ),
  ]);
  const { message } = await ask([user("Read.")], { tools }, watched);
  expect(message.toolCalls.map((call) => call.arguments.path)).toEqual(["a", "b"]);
});

it("goes by the calls that are there, not by the finish reason (known failure 25)", async () => {
  const none = await connect("chat", [{ finish: "tool_calls" }]);
  expect(await none.ask([user("Hi.")], { tools })).toMatchObject({
    finish: "stop",
    message: { text: "", toolCalls: [] },
  });
  const one = await connect("chat", [{ finish: "stop", calls: [{ name: "date__now" }] }]);
  expect((await one.ask([user("Hi.")], { tools })).message.toolCalls).toHaveLength(1);
});

it.each([{}, watched])("returns a signature on the call that had it (known failure 28)", async (options) => {
  const extra = { extra_content: { google: { thought_signature: "abc" } } };
  const { fake, ask } = await connect("chat", [
    { calls: [{ name: "date__now", extra }, { name: "date__now" }] },
    "Noon.",
  ]);
  const first = await ask([user("When?")], { tools }, options);
  await ask([user("When?"), first.message, ...resultsOf(first)], { tools });
  const sent = fake.requests[1].body.messages[1].tool_calls;
  expect(sent.map((call) => call.extra_content)).toEqual([extra.extra_content, undefined]);
});

it("joins OpenRouter's streamed reasoning details and returns them (known failure 27)", async () => {
  const detail = (more) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...more }] });
  const sealed = { type: "reasoning.encrypted", index: 0, data: "xyz" };
  const { fake, ask } = await connect("chat", [
    streamOf(detail({ text: "One, " }), detail({ text: "two." }), detail({ signature: "s" }), {
      reasoning_details: [sealed],
    }),
  ]);
  const { message } = await ask([user("Count.")], {}, watched);
  await ask([user("Count."), message, user("More.")]);
  expect(fake.requests[1].body.messages[1].reasoning_details).toEqual([
    { type: "reasoning.text", index: 0, text: "One, two.", signature: "s" },
    sealed,
  ]);
});

it.each([
  ["<think>\nHmm.\n</think>\n\nParis"],
  [
    [
      { type: "thinking", thinking: [{ type: "text", text: "Hmm." }] },
      { type: "text", text: "Paris" },
    ],
  ],
])("keeps thinking out of the answer: %j", async (content) => {
  const { ask } = await connect("chat", [whole({ content })]);
  expect((await ask([user("Capital?")])).message).toMatchObject({ text: "Paris", reasoning: "Hmm." });
});

it("takes arguments that are an object already, and refuses a list", async () => {
  const call = (input) => ({ function: { name: "files__read", arguments: input } });
  const { ask } = await connect("chat", [whole({ tool_calls: [call({ path: "a" }), call("[1]")] })]);
  const { toolCalls } = (await ask([user("Read.")], { tools })).message;
  expect(toolCalls).toMatchObject([
    { arguments: { path: "a" } },
    { malformed: "The arguments must be a JSON object." },
  ]);
});

it("counts reasoning that is reported beside the completion (known failure 32)", async () => {
  const usage = {
    prompt_tokens: 100,
    prompt_cache_hit_tokens: 60,
    completion_tokens: 20,
    total_tokens: 150,
    completion_tokens_details: { reasoning_tokens: 30 },
  };
  const { ask } = await connect("chat", [whole({ content: "Hi." }, usage)]);
  expect((await ask([user("Hi.")])).usage).toEqual({ input: 40, cachedInput: 60, output: 20, reasoning: 30 });
});

it("reads a refusal", async () => {
  const { ask } = await connect("chat", [whole({ content: null, refusal: "No." })]);
  expect(await ask([user("Hi.")])).toMatchObject({ finish: "refusal", message: { text: "No." } });
});
