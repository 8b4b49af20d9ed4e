import { join } from "node:path";

import { definePlugin, textOf, z } from "@alidade/core";
import { scriptedLlm } from "@alidade/core/testing";

import { project } from "./command.js";
import { openRuntime } from "./runtime.js";
import { specText } from "./spec.js";

/** A read-only tool that takes any arguments. */
export const tool = (name, run, more = {}) => ({
  name,
  description: `The ${name} tool.`,
  readOnly: true,
  input: z.looseObject({}),
  run,
  ...more,
});

export const said = (message) => (message.role === "tool" ? textOf(message.content) : message.text);

export const agentDocument = (name, type, config) => ({
  kind: "agent",
  spec: { name, type, config: { llm: "model", ...config } },
});

/**
 * Loads a spec whose agent `main` has `tools` on the server `kit`, in the real runtime.
 * `script` is a function of the request, or a list of replies in the order that the model is asked.
 */
export async function loadAgent({
  type = "function-call",
  config,
  tools,
  script,
  task,
  repeat,
  documents = [],
  files,
  plugin,
}) {
  const requests = [];
  const model = scriptedLlm("test", (request, conversation) => {
    requests.push(request);
    return typeof script === "function"
      ? script(request, conversation)
      : (script[requests.length - 1] ?? script.at(-1));
  });
  const spec = [
    { kind: "llm", spec: { name: "model", type: "test" } },
    agentDocument("main", type, { ...(tools && { servers: [{ name: "kit" }] }), ...config }),
    ...documents,
    { kind: "benchmark", spec: { agent: "main", tasks: ["task.json"], repeat } },
  ];
  const cwd = project({
    "spec.yaml": specText(spec),
    "task.json": { question: "What is it?", evaluators: [{ func: "raw", op: "contain", value: "" }], ...task },
    ...files,
  });
  const servers = [...(tools ? [{ name: "kit", tools }] : []), ...(plugin?.servers ?? [])];
  const plugins = [definePlugin({ name: "test", ...plugin, llms: [model], servers })];
  const runtime = openRuntime({ plugins, cwd, store: ":memory:" });
  return { runtime, cwd, requests, program: await runtime.load(join(cwd, "spec.yaml")) };
}

/** Runs that spec's benchmark. */
export async function runTrial(options, runOptions) {
  const loaded = await loadAgent(options);
  const events = [];
  const result = await loaded.runtime.run(loaded.program, { onEvent: (event) => events.push(event), ...runOptions });
  const ofType = (type) => events.filter((event) => event.type === type);
  return { ...loaded, result, trial: result.trials[0], events, ofType };
}
