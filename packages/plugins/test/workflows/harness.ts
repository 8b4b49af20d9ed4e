import { definePlugin } from "@alidade/core";
import { scriptedLlm } from "@alidade/core/testing";

import { project } from "#test/command.js";
import { openRuntime } from "#test/runtime.js";
import { specText } from "#test/spec.js";

export const agent = (name, config = {}, type = "basic") => ({
  kind: "agent",
  spec: { name, type, config: { llm: "model", instruction: `I am ${name}.`, ...config } },
});

export const workflow = (type, config, name = "flow") => ({ kind: "workflow", spec: { name, type, config } });

export const flowOf = (steps, result) => workflow("graph", { steps, result });

/**
 * Loads `documents` with one task for `flow`. `reply` plays the model: it is given `who` (the agent's name, if an
 * agent is asking), `prompt`, `turn` and `results`, and returns text, a scripted turn, or `{ json }`.
 */
export async function prepare(documents, reply, { task, plugin } = {}) {
  const asked = [];
  const script = async (request, { question: prompt, turn, results }) => {
    const who = /I am (\w+)\./.exec(request.messages.find(({ role }) => role === "system")?.text ?? "")?.[1];
    const call = { who, prompt, turn, results, request };
    asked.push(call);
    const answer = await reply(call);
    return answer.json === undefined ? answer : JSON.stringify(answer.json);
  };
  const folder = project({
    "task.json": { question: "Q?", evaluators: [{ func: "raw", op: "!=", value: "" }], ...task },
    "spec.yaml": specText([
      { kind: "llm", spec: { name: "model", type: "played" } },
      ...documents,
      { kind: "benchmark", spec: { agent: "flow", tasks: ["task.json"] } },
    ]),
  });
  const runtime = openRuntime({
    cwd: folder,
    store: ":memory:",
    plugins: [definePlugin({ name: "test", llms: [scriptedLlm("played", script)], ...plugin })],
  });
  const program = await runtime.load("spec.yaml");
  async function run(options) {
    const events = [];
    const { trials } = await runtime.run(program, { onEvent: (event) => events.push(event), ...options });
    const ofType = (wanted) => events.filter(({ type }) => type === wanted);
    const notices = ofType("notice").map(({ message }) => message);
    return { ...trials[0], asked, events, ofType, notices: notices.join("\n") };
  }
  return { folder, runtime, program, asked, run };
}

export const runFlow = async (...setUp) => (await prepare(...setUp)).run();

/** Lets nobody through until `count` are waiting, so a test that passes has shown that they overlap. */
export function barrier(count) {
  const waiting = [];
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === count) for (const release of waiting.splice(0)) release();
    });
}
