import type { Graph, GraphNode } from "./graph.js";
import { dependenciesOf, type Dependency } from "./dependencies.js";

export interface Scheduled {
  node: GraphNode;
  /** The nodes of the same graph that it waits for. */
  waitsFor: Map<string, Dependency>;
}

/** Orders nodes so that each follows those it waits for, in linear time. `blocked` ones are in or behind a cycle. */
export function schedule(graph: Graph): { ordered: Scheduled[]; blocked: Scheduled[] } {
  const waiting = new Map(graph.nodes.map(({ id }) => [id, [] as { entry: Scheduled; left: number }[]]));
  const counters = graph.nodes.map((node) => {
    const siblings = dependenciesOf(node).filter(({ name }) => waiting.has(name));
    const waitsFor = new Map(siblings.map((dependency) => [dependency.name, dependency]));
    const counter = { entry: { node, waitsFor }, left: waitsFor.size };
    for (const name of waitsFor.keys()) waiting.get(name)?.push(counter);
    return counter;
  });
  const ordered = counters.filter(({ left }) => left === 0).map(({ entry }) => entry);
  for (const { node } of ordered) {
    for (const counter of waiting.get(node.id) ?? []) if (--counter.left === 0) ordered.push(counter.entry);
  }
  return { ordered, blocked: counters.filter(({ left }) => left > 0).map(({ entry }) => entry) };
}

/** The cycles among blocked nodes, each in the order of waiting. */
export function cyclesOf(blocked: readonly Scheduled[]): Scheduled[][] {
  const byId = new Map(blocked.map((entry) => [entry.node.id, entry]));
  const seen = new Set<Scheduled>();
  return blocked.flatMap((start) => {
    const trail: Scheduled[] = [];
    let entry: Scheduled | undefined = start;
    while (entry && !seen.has(entry)) {
      seen.add(entry);
      trail.push(entry);
      entry = [...entry.waitsFor.keys()].map((name): Scheduled | undefined => byId.get(name)).find(Boolean);
    }
    return entry && trail.includes(entry) ? [trail.slice(trail.indexOf(entry))] : [];
  });
}
