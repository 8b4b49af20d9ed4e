import type { Location } from "../diagnostic.js";
import type { Value } from "../value.js";
import type { Graph, GraphNode, Input } from "./graph.js";

type Fields<Kind> = Omit<Extract<GraphNode, { kind: Kind }>, "id" | "kind">;

function builderOf<Kind extends GraphNode["kind"]>(kind: Kind): (id: string, fields: Fields<Kind>) => GraphNode {
  return (id, fields) => ({ id, kind, ...fields }) as unknown as GraphNode;
}

/** Builders of nodes, for a workflow's `lower`. */
export const node = {
  agent: builderOf("agent"),
  llm: builderOf("llm"),
  tool: builderOf("tool"),
  map: builderOf("map"),
  switch: builderOf("switch"),
  loop: builderOf("loop"),
  apply: (id: string, value: Input): GraphNode => ({ id, kind: "apply", value }),
};

/** Builders of edges. */
export const input = {
  constant: (value: Value): Input => ({ kind: "constant", value }),
  from: (source: string): Input => ({ kind: "pipeline", source }),
  template: (source: string): Input => ({ kind: "template", source }),
  record: (fields: Record<string, Input>): Input => ({ kind: "record", fields }),
  list: (items: Input[]): Input => ({ kind: "list", items }),
  members: (names: readonly string[]): Input => ({ kind: "members", names: [...names] }),
};

export function graph(nodes: GraphNode[], output?: Input): Graph {
  return output ? { nodes, output } : { nodes };
}

/** The graph that hands the whole task to one agent. */
export function agentGraph(name: string, location: Location): Graph {
  return graph([node.agent(name, { agent: name, final: true, location })]);
}

/** The cases of a `switch` on a member's name: each asks that member. */
export function memberCases(names: readonly string[], asking: Omit<Fields<"agent">, "agent">): Record<string, Graph> {
  return Object.fromEntries(names.map((agent) => [agent, graph([node.agent("member", { agent, ...asking })])]));
}
