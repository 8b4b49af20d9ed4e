import { alidade, project } from "#test/command.js";
import { fakeAnthropic } from "#test/fake-anthropic.js";
import { fakeGemini } from "#test/fake-gemini.js";
import { fakeOpenAi } from "#test/fake-openai.js";
import { SCRIPTED_SERVER } from "#test/mcp.js";
import { jsonLines, numbered, specText, task as exactTask } from "#test/spec.js";
import { expect, onTestFinished } from "vitest";

const WIRES = {
  chat: { start: fakeOpenAi, type: "openai", config: { model_name: "gpt-5" } },
  responses: { start: fakeOpenAi, type: "openai", config: { model_name: "gpt-5", api: "responses" } },
  anthropic: { start: fakeAnthropic, type: "anthropic", config: { model_name: "claude-sonnet-4-6" } },
  gemini: { start: fakeGemini, type: "google", config: { model_name: "gemini-2.5-flash" } },
};
export const EVERY_WIRE = Object.keys(WIRES);

const STACK_TRACE = /^\s+at .*:\d+:\d+\)?$/m;

export const text = (value) => ({ type: "text", text: value });
export const call = (name, args = {}, more = {}) => ({ name, arguments: args, ...more });
/** A turn that makes these calls. */
export const calls = (...list) => ({ calls: list });

export const scripted = (...quirks) => ({ command: process.execPath, args: [SCRIPTED_SERVER, ...quirks] });
export const shared = (...quirks) => ({ ...scripted(...quirks), isolation: "shared" });

export const task = (question, more) => exactTask(question, "done", more);
export const manyTasks = (count) => numbered(count, (index) => task(`task ${index}`));

/**
 * A project with one fake provider and one agent for each of `wires`, both named after it. `script` maps each task's
 * question to its turns, or to a function of the request and the wire. After its turns the model answers "done".
 */
export async function benchmark({ script, wires = ["chat"], files, env, ...settings }) {
  const fakes = {};
  for (const wire of wires) {
    fakes[wire] = await WIRES[wire].start(async (request) => {
      const turns = script[request.question.split("\n")[0]] ?? script["*"];
      return (typeof turns === "function" ? await turns(request, wire) : turns[request.turn]) ?? "done";
    });
    onTestFinished(fakes[wire].close);
  }

  function spec({ servers = {}, llm, agent, documents = [], benchmark: more } = settings) {
    const each = (value, wire) => (typeof value === "function" ? value(wire, fakes[wire]) : value);
    const uses = Object.keys(servers).map((name) => ({ name }));
    const all = [
      ...documents,
      ...Object.entries(servers).map(([name, config]) => [
        "server",
        { name, type: config.url ? "http" : "stdio", config },
      ]),
      ...wires.flatMap((wire) => {
        const { type, config } = WIRES[wire];
        const address = { base_url: fakes[wire].url, api_key: "{{MODEL_KEY}}" };
        const agentConfig = { llm: `${wire}-model`, servers: uses, max_iterations: 8, ...each(agent, wire) };
        return [
          ["llm", { name: `${wire}-model`, type, config: { ...config, ...address, ...each(llm, wire) } }],
          ["agent", { name: wire, type: "function-call", config: agentConfig }],
        ];
      }),
      ["benchmark", { agent: wires, tasks: ["tasks.jsonl"], ...more }],
    ];
    return specText(all.map(([kind, spec]) => ({ kind, spec })));
  }

  const tasks = settings.tasks ?? Object.keys(script).map((question) => task(question));
  const cwd = project({
    "spec.yaml": spec(),
    "tasks.jsonl": jsonLines(tasks),
    ...files,
  });
  const environment = { MODEL_KEY: fakes[wires[0]].key, ...env };
  const command = (args, more) => alidade(args, { cwd, ...more, env: { ...environment, ...more?.env } });

  /** The requests that a wire's provider got for one question. */
  const requests = (question, wire = wires[0]) =>
    fakes[wire].requests.filter((request) => request.question?.split("\n")[0] === question);

  async function run(...args) {
    const output = await command(["run", ...(args.includes("--resume") ? [] : ["spec.yaml"]), "--json", ...args]);
    expect(output.stderr).not.toMatch(STACK_TRACE);
    const result = output.json();
    const trial = (question, wire = wires[0]) => {
      const id = `tasks.jsonl#${tasks.findIndex((one) => one.question === question) + 1}`;
      return result.trials?.find((one) => one.agent === wire && (tasks.length === 1 || one.task === id));
    };
    return { ...output, ...result, status: output.status, trial };
  }

  return {
    cwd,
    fakes,
    command,
    run,
    requests,
    /** The spec's text with some settings replaced. */
    spec: (changes) => spec({ ...settings, ...changes }),
    /** The tool results that the model had seen by its last turn. */
    results: (question, wire) => requests(question, wire).at(-1).results,
    refusals: () => Object.values(fakes).flatMap((fake) => fake.refusals),
  };
}
