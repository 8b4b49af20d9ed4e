import type { ValueRecord } from "@alidade/dsl";
import { type AgentDeclaration, plainUse, type ServerUse } from "@alidade/dsl/spec";

import type { Scope } from "../effects/scope.js";
import { invalidInput } from "../errors.js";

export function declarationOf(name: string, { program }: Scope): AgentDeclaration {
  const declaration = program.agents.get(name);
  if (declaration) return declaration;
  throw invalidInput("unknown-agent", `${program.file} has no agent or workflow named \`${name}\`.`);
}

/** How a tool node reaches a server. The task's allow-list and permissions for that server hold for it too. */
export function serverUseOf(name: string, scope: Scope): ServerUse {
  const own = scope.taskServers?.find((server) => server.name === name);
  return own ?? plainUse(name);
}

/** What a planner or a router is told of a member. A workflow has the tools of all of its own members. */
export async function describeMember(name: string, scope: Scope): Promise<ValueRecord> {
  const tools = new Map<string, ValueRecord>();
  for (const server of serversOf(name, scope)) {
    for (const tool of await scope.listTools(server)) {
      tools.set(`${server.name}.${tool.name}`, { server: server.name, name: tool.name, description: tool.description });
    }
  }
  return { name, instruction: instructionOf(name, scope), tools: [...tools.values()] };
}

/** A workflow that has no instruction of its own is known by those of its members. */
function instructionOf(name: string, scope: Scope): string {
  const { kind, settings, references } = declarationOf(name, scope);
  if (kind === "agent" || settings.instruction) return settings.instruction;
  return [...new Set(references.agents.map((member) => instructionOf(member, scope)))].filter(Boolean).join(" ");
}

function serversOf(name: string, scope: Scope): Set<ServerUse> {
  const servers = new Set<ServerUse>();
  const reached = new Set([name]);
  for (const member of reached) {
    const { kind, settings, references } = declarationOf(member, scope);
    if (kind === "agent") for (const server of scope.taskServers ?? settings.servers) servers.add(server);
    for (const next of references.agents) reached.add(next);
  }
  return servers;
}
