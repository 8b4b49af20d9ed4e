import { definePlugin, defineServer, defineTool, z } from "@alidade/core";
import { scriptedLlm } from "@alidade/core/testing";
import { project } from "#test/command.js";
import { openRuntime } from "#test/runtime.js";
import { jsonLines, specText } from "#test/spec.js";

export const tool = (name, run, readOnly = true) =>
  defineTool({ name, description: name, input: z.looseObject({}), readOnly, run });

/** Calls `call` with the question, then answers with the result. */
export const relay =
  (call) =>
  (_, { question, turn, results }) =>
    turn === 0 ? { call, arguments: { text: question } } : results.at(-1);

export function spec({ llm = {}, agent = {}, benchmark = {}, documents = [] } = {}) {
  return specText([
    { kind: "llm", spec: { name: "model", type: "fake", ...llm } },
    { kind: "agent", spec: { name: "agent", type: "function-call", config: { llm: "model", ...agent } } },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["tasks.jsonl"], ...benchmark } },
    ...documents,
  ]);
}

/** A project with one agent on a scripted model, and the in-process server `kit`. Back-off takes no time. */
export function setUp({ script, tasks, tools, server, plugin, env = {}, folder, files, store, ...parts }) {
  const agent = { ...(tools && { servers: [{ name: "kit" }] }), ...parts.agent };
  const cwd = folder ?? project({ "bench.yaml": spec({ ...parts, agent }), "tasks.jsonl": jsonLines(tasks), ...files });
  const requests = [];
  const sleeps = [];
  const events = [];
  const model = scriptedLlm("fake", (request, state) => {
    requests.push(request);
    return script(request, state);
  });
  const kit = definePlugin({
    name: "kit",
    llms: [
      {
        ...model,
        config: z.looseObject({}),
        identify: ({ model_name = "fake" }) => ({ provider: "fake", model: model_name }),
      },
    ],
    servers: [defineServer({ name: "kit", tools: tools ?? [], ...server })],
    ...plugin,
  });
  const clock = { now: Date.now, sleep: async (ms) => void sleeps.push(ms) };
  const runtime = openRuntime({ plugins: [kit], cwd, env, store, clock });
  const run = async (options = {}) =>
    runtime.run(await runtime.load("bench.yaml"), {
      ...options,
      onEvent(event) {
        events.push(event);
        options.onEvent?.(event);
      },
    });
  return { cwd, runtime, run, requests, sleeps, events };
}

export const statuses = (result) => result.trials.map(({ status }) => status);
