import { createRuntime } from "@alidade/core";
import { builtins } from "@alidade/plugins";
import { universe } from "@alidade/universe";
import { project } from "#test/command.js";
import { startServer } from "#test/mcp.js";
import { onTestFinished } from "vitest";

export const definitionOf = (name) => universe.servers.find((server) => server.name === name);

export async function running(starting) {
  const standIn = await starting;
  onTestFinished(() => standIn.close());
  return standIn;
}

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
    "bench.yaml": documents.map((document) => JSON.stringify(document)).join("\n---\n"),
    "task.json": { question: "Go.", evaluators: [{ func: "raw", op: "contain", value: expected }] },
    ...files,
  });
}

export async function runIn(cwd, env, { servers, ...options } = {}) {
  const clock = { now: Date.now, sleep: async () => {} };
  const configure = (container) => container.rebind("clock").toConstantValue(clock);
  const runtime = createRuntime({ plugins: [builtins, universe], cwd, env, configure });
  onTestFinished(() => runtime.close());
  return runtime.run(await runtime.load("bench.yaml", { servers }), options);
}
