import { universe } from "@alidade/universe";
import { project } from "#test/command.js";
import { startServer } from "#test/mcp.js";
import { instantClock, openRuntime } from "#test/runtime.js";
import { specText } from "#test/spec.js";
import { onTestFinished } from "vitest";

export const definitionOf = (name) => universe.servers.find((server) => server.name === name);

/** One trial's session with one of the plugin's servers, through the real pool. */
export async function open(name, env, definition = definitionOf(name)) {
  const { handle, trial } = await startServer(undefined, { plan: { name, definition, env } });
  const session = trial();
  onTestFinished(() => session.close());
  return { ...session, handle, json: async (tool, args) => JSON.parse(await session.text(tool, args)) };
}

/** A project whose agent makes one call and answers with its result, which must contain `expected`. */
export function callingProject(server, { call = "none", args = {}, expected = "", files, attempts = 1 } = {}) {
  const turns = [{ calls: [{ call, arguments: args }] }, { template: "{{ results[0] }}" }];
  const documents = [
    { kind: "llm", spec: { name: "model", type: "scripted", config: { rules: [{ turns }] } } },
    {
      kind: "agent",
      spec: { name: "agent", type: "function-call", config: { llm: "model", servers: [{ name: server }] } },
    },
    { kind: "benchmark", spec: { agent: "agent", tasks: ["task.json"], repeat: attempts } },
  ];
  return project({
    "bench.yaml": specText(documents),
    "task.json": { question: "Go.", evaluators: [{ func: "raw", op: "contain", value: expected }] },
    ...files,
  });
}

export async function runIn(cwd, env, { servers, ...options } = {}) {
  const runtime = openRuntime({ plugins: [universe], cwd, env, clock: instantClock() });
  return runtime.run(await runtime.load("bench.yaml", { servers }), options);
}
