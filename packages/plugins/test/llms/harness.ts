import { createFetch } from "@alidade/core";
import { onTestFinished } from "vitest";

import { fakeAnthropic } from "#test/fake-anthropic.js";
import { fakeGemini } from "#test/fake-gemini.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { during } from "#test/loopback.js";

import { llms } from "../../src/llms/index.js";

export const definitionOf = (type) => llms.find((llm) => llm.type === type || llm.aliases?.includes(type));

export async function modelOf(type, config, env = {}, context = {}) {
  const { fetch, close } = createFetch({});
  onTestFinished(close);
  const definition = definitionOf(type);
  const model = await definition.create(definition.config.parse(config), { env, fetch, directory: ".", ...context });
  return (messages, request = {}, options = {}) =>
    model.generate({ messages, ...request }, { signal: new AbortController().signal, ...options });
}

export const FORMATS = {
  chat: { start: fakeOpenAi, type: "openai", config: { model_name: "gpt-5" } },
  responses: { start: fakeOpenAi, type: "openai", config: { model_name: "gpt-5", api: "responses" } },
  anthropic: { start: fakeAnthropic, type: "anthropic", config: {} },
  gemini: { start: fakeGemini, type: "google", config: {} },
};

/** A model of one wire format, and the fake that it talks to. */
export async function connect(format, script, config = {}) {
  const { start, type, config: base } = FORMATS[format];
  const fake = await during(start(script));
  return { fake, ask: await modelOf(type, { ...base, ...config }, fake.env) };
}

export const user = (text) => ({ role: "user", text });

export const resultsOf = ({ message }, content = [{ type: "text", text: "done" }]) =>
  message.toolCalls.map(({ id, name }) => ({ role: "tool", callId: id, name, content, isError: false }));

export const tools = [
  {
    name: "files__read",
    description: "Reads a file.",
    inputSchema: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
  },
  { name: "date__now", description: "The time.", inputSchema: { type: "object" } },
];
