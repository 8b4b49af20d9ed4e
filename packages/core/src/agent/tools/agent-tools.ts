import type { AgentDeclaration, ServerUse } from "@alidade/dsl/spec";

import type { Scope } from "../../effects/scope.js";
import { textResult, type ToolResult } from "../../mcp/tools.js";
import type { Invoke } from "../agent-definition.js";
import { isOverflow } from "../aside.js";

/** A task's servers replace the agent's, but a task cannot lift what the agent's permissions forbid. */
export function serversOf({ name, settings }: AgentDeclaration, scope: Scope): readonly ServerUse[] {
  const { taskServers } = scope;
  if (!taskServers) return settings.servers;
  return scope.shared(`servers of ${name}`, () =>
    taskServers.map((use) => {
      const own = settings.servers.flatMap((server) => (server.name === use.name ? server.permissions : []));
      return own.length === 0 ? use : { ...use, permissions: [...use.permissions, ...own] };
    }),
  );
}

/** Whether nothing that an agent can reach may write or remember, so that calls to it can overlap. */
export async function isReadOnlyAgent(name: string, scope: Scope): Promise<boolean> {
  const declaration = scope.program.agents.get(name);
  if (!declaration || declaration.settings.memory) return false;
  const { references, settings } = declaration;
  // A server that only the config names, as a graph's tool step does, is used in ways that cannot be seen from here.
  if (references.servers.some((server) => !settings.servers.some((use) => use.name === server))) return false;
  for (const use of serversOf(declaration, scope)) {
    if (!(await scope.listTools(use)).every((tool) => tool.readOnly)) return false;
  }
  for (const member of references.agents) if (!(await isReadOnlyAgent(member, scope))) return false;
  return true;
}

/** An agent that gives up is a tool error that its caller can work around. Faults and the trial's limits still throw. */
export async function askAgent(
  { name, question, number }: { name: string; question: string; number: number },
  scope: Scope,
  invoke: Invoke,
): Promise<ToolResult> {
  const gaveUp = (stop: string): ToolResult =>
    textResult(`The agent ${name} stopped without an answer (${stop}).`, true);
  try {
    const span = { kind: "step", name: `call-${number}` };
    const { text, stop = "answered" } = await scope.span(span, (child) => invoke(name, { question }, child));
    return stop === "answered" ? textResult(text) : gaveUp(stop);
  } catch (error) {
    if (isOverflow(error)) return gaveUp("context-limit");
    throw error;
  }
}
