import { createRuntime, invalidInput, type LoadedProgram, type Runtime, type RuntimeOptions } from "@alidade/core";
import type { AgentDeclaration } from "@alidade/dsl/spec";
import { builtins } from "@alidade/plugins";
import { universe } from "@alidade/universe";

export const defaultPlugins = [builtins, universe];

/** Lends `body` a runtime with the default plugins, and closes it afterwards. */
export async function withRuntime<T>(
  options: Partial<RuntimeOptions>,
  body: (runtime: Runtime) => Promise<T>,
): Promise<T> {
  const runtime = createRuntime({ plugins: defaultPlugins, ...options });
  try {
    return await body(runtime);
  } finally {
    await runtime.close();
  }
}

/** A spec without its benchmarks, for a command that only looks at what it declares. */
export function loadDeclarations(spec: string, servers?: readonly string[]): Promise<LoadedProgram> {
  return withRuntime({}, (runtime) => runtime.load(spec, { servers, withoutTasks: true }));
}

/** The agent or workflow that `--agent` names, or else the spec's main one. */
export function chooseAgent({ file, agents, main }: LoadedProgram, name = main): AgentDeclaration {
  const agent = name === undefined ? undefined : agents.get(name);
  if (agent) return agent;
  if (agents.size === 0) throw invalidInput("no-agent", `${file} declares no agent or workflow.`);
  const problem = name === undefined ? "has no main agent" : `declares no agent or workflow \`${name}\``;
  throw invalidInput("unknown-agent", `${file} ${problem}. Give --agent one of: ${[...agents.keys()].join(", ")}.`);
}
