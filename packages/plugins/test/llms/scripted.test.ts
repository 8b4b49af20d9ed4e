import { scriptedModel } from "@alidade/core/testing";
import { expect, it } from "vitest";

import { project } from "#test/command.js";

import { definitionOf, modelOf, resultsOf, tools, user } from "./harness.js";

const text = (value) => [{ type: "text", text: value }];
const scripted = (...rules) => modelOf("scripted", { rules });

/** Answers each call with the next of `outputs` until the model stops calling. */
async function converse(ask, question, outputs, history = []) {
  history.push(user(question));
  for (const output of [...outputs, undefined]) {
    const reply = await ask(history, { tools });
    history.push(JSON.parse(JSON.stringify(reply.message)), ...resultsOf(reply, text(output)));
  }
  return history.at(-1).text;
}

const lookUp = {
  match: "city",
  turns: [{ call: "read", arguments: { path: "a" } }, { pipeline: "json -> get(city)" }],
};

it("computes each of several concurrent answers from that conversation's own results", async () => {
  const ask = await scripted({ match: "Hello", turns: [{ text: "Hi." }] }, lookUp);
  const answers = await Promise.all([
    converse(ask, "Which city?", ['{"city": "Paris"}']),
    converse(ask, "Which city?", ['{"city": "Rome"}']),
    converse(ask, "Hello", []),
  ]);
  expect(answers).toEqual(["Paris", "Rome", "Hi."]);
});

it("feeds results into later calls and templates, and starts afresh at a chat's next question", async () => {
  const ask = await scripted(lookUp, {
    match: "sum",
    turns: [
      { call: "date__now" },
      { calls: [{ call: "read", arguments_template: '{"path": {{ value.file | tojson }}}' }] },
      { template: "{{ values[0].base + value }} from {{ results | length }}" },
    ],
  });
  const history = [];
  await converse(ask, "Which city?", ['{"city": "Paris"}'], history);
  expect(await converse(ask, "The sum?", ['{"file": "b", "base": 40}', "2"], history)).toBe("42 from 2");
  const calls = history.flatMap(({ toolCalls = [] }) => toolCalls);
  expect(calls.at(-1)).toMatchObject({ name: "files__read", arguments: { path: "b" } });
  expect(new Set(calls.map(({ id }) => id)).size).toBe(3);
});

it("follows a text-only agent, whose observations are user messages", async () => {
  const ask = await scripted({ turns: [{ text: "act" }, { template: "saw {{ result }}" }] });
  const { message } = await ask([user("Go.")]);
  expect((await ask([user("Go."), message, user("rain")])).message.text).toBe("saw rain");
});

it("tells agents apart by their system prompt", async () => {
  const ask = await scripted({ system: "critic", turns: [{ text: "Bad." }] }, { turns: [{ text: "A poem." }] });
  expect((await ask([{ role: "system", text: "You are a critic." }, user("Go.")])).message.text).toBe("Bad.");
  expect((await ask([user("Go.")])).message.text).toBe("A poem.");
});

it("says what is wrong with a script", async () => {
  const ask = await scripted(lookUp, { match: "short", turns: [{ call: "read" }] });
  await expect(ask([user("Something else")])).rejects.toThrow(/No rule .* matches "Something else"/);
  await expect(converse(ask, "short", ["x"])).rejects.toThrow(/after the last turn of rule 2/);
  await expect(converse(ask, "city", ["ENOENT"])).rejects.toThrow(/Turn 2 of scripted rule 1 .* "ENOENT"/s);
  expect(() => definitionOf("scripted").config.parse({ rules: [{ turns: [{ text: "a", template: "b" }] }] })).toThrow(
    /only one/,
  );
});

it("repeats its last turn when told to", async () => {
  const history = [];
  await converse(await scripted({ repeat: true, turns: [{ call: "read" }] }), "Go.", ["a", "b"], history);
  expect(history.filter(({ role }) => role === "tool")).toHaveLength(3);
});

it("fails as often as told, and waits until it is aborted or times out", async () => {
  const ask = await scripted({ turns: [{ error: "rate-limited", error_times: 1, text: "At last." }] });
  const messages = [user("Go.")];
  await expect(ask(messages)).rejects.toMatchObject({ code: "rate-limited", retryable: true });
  expect((await ask(messages)).message.text).toBe("At last.");

  const slow = { turns: [{ delay: 600 }] };
  const waiting = (await scripted(slow))(messages, {}, { signal: AbortSignal.timeout(5) });
  await expect(waiting).rejects.toMatchObject({ name: "TimeoutError" });
  const limited = await modelOf("scripted", { rules: [slow], timeout: 0.01 });
  await expect(limited(messages)).rejects.toMatchObject({ code: "timeout", retryable: true });
});

it("reads rules from a file beside the spec", async () => {
  const directory = project({ "script.yaml": "- turns: [{ text: Hi. }]", "bad.yaml": "- turn: []" });
  const ask = await modelOf("scripted", { file: "script.yaml" }, {}, { directory });
  expect((await ask([user("Go.")])).message.text).toBe("Hi.");
  await expect(modelOf("scripted", { file: "bad.yaml" }, {}, { directory })).rejects.toThrow(/bad\.yaml.*"turn"/s);
});

it("is free, and says that it is scripted", () => {
  const { identify, config } = definitionOf("scripted");
  expect(identify(config.parse({}))).toMatchObject({ free: true, note: expect.stringContaining("scripted") });
});

it("can be scripted by a function", async () => {
  const model = scriptedModel((_, { turn, results }) => (turn === 0 ? { call: "read" } : results.join()));
  const ask = (messages, request) => model.generate({ messages, ...request }, { signal: new AbortController().signal });
  expect(await converse(ask, "Go.", ["contents"])).toBe("contents");
});
