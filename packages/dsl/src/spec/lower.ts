import { agentGraph, type Graph, type LowerContext, type Member, verifyGraph } from "../graph/index.js";
import { typeOfSchema } from "../index.js";
import { types } from "../type.js";
import type { WorkflowSignature } from "./catalog.js";
import type { Context } from "./context.js";
import type { DeclaredAgent } from "./declare.js";
import { type Namespace, orderAgents } from "./link.js";
import type { ReferenceKind } from "./markers.js";
import type { AgentDeclaration } from "./program.js";

/** The last phase: every agent and workflow becomes a verified graph, members first. */
export function lower(
  agents: readonly DeclaredAgent[],
  names: Namespace,
  context: Context,
): Map<string, AgentDeclaration> {
  const members = new Map<string, Member>();
  // A member that has mistakes of its own fits anywhere, so that they are not reported again here.
  const member = (name: string): Member =>
    members.get(name) ?? { name, instruction: "", servers: [], output: types.unknown };
  const lowered = new Map<DeclaredAgent, AgentDeclaration>();

  for (const agent of orderAgents(agents)) {
    const { name, signature, settings, variables, site } = agent;
    const named = (kind: ReferenceKind): string[] => [
      ...new Set(agent.references.filter((reference) => reference.kind === kind).map((reference) => reference.name)),
    ];
    const references = { llms: named("llm"), agents: named("agent"), servers: named("server") };
    const location = site.at("name").locate();
    const description = site.at("description").value;
    const isWorkflow = "lower" in signature;
    const canLower =
      isWorkflow && agent.isValid && agent.config && agent.references.every((one) => names.resolves(one));
    const graph = canLower ? lowerWorkflow(agent, signature, member, context) : undefined;
    const declared = agent.isValid && settings.output ? typeOfSchema(settings.output) : types.text;
    const inherited = isWorkflow ? references.agents.flatMap((one) => member(one).servers) : [];
    members.set(name, {
      name,
      instruction: settings.instruction,
      servers: [...new Set([...references.servers, ...inherited])],
      output: isWorkflow || !agent.isValid ? (graph?.type ?? types.unknown) : declared,
    });
    lowered.set(agent, {
      name,
      kind: isWorkflow ? "workflow" : "agent",
      ...(typeof description === "string" && { description }),
      type: signature.type,
      config: agent.config ?? {},
      settings,
      references,
      graph: graph ?? (isWorkflow ? { nodes: [] } : agentGraph(name, location)),
      variables,
      location,
    });
  }
  return new Map(agents.flatMap((agent) => lowered.get(agent) ?? []).map((agent) => [agent.name, agent]));
}

function lowerWorkflow(
  { name, config, site }: DeclaredAgent,
  signature: WorkflowSignature,
  member: LowerContext["member"],
  { catalog }: Context,
): Graph | undefined {
  const root = site.at("config");
  const lowering: LowerContext = {
    name,
    member,
    locate: (path) => root.below(path).locate(),
    report: (path, problem, within) => root.below(path).report(problem, within),
  };
  try {
    const graph = signature.lower(config, lowering);
    verifyGraph(graph, { ...lowering, functions: catalog.functions });
    return graph;
  } catch (error) {
    site.at("type").error("plugin-failed", `The workflow type \`${signature.type}\` threw: ${String(error)}`);
    return undefined;
  }
}
