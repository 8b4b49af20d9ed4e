import type { Graph, GraphNode } from "./graph.js";
import { Names, QUESTION } from "./names.js";
import { bodiesOf, type Dependency, edgeDependencies, ownDependencies } from "./dependencies.js";

export interface Shape {
  /** Unique in the diagram, and made of letters and digits. */
  id: string;
  title: string;
  /** What it stands for. A terminal or a switch's case stands for no node. */
  node?: GraphNode;
  /** What a box holds. */
  children?: Shape[];
}

/** A graph as shapes and arrows, for any renderer. */
export interface Diagram {
  shapes: Shape[];
  edges: { from: string; to: string }[];
}

export function diagramOf(graph: Graph): Diagram {
  const drawing = new Drawing();
  const shapes = drawing.draw(graph, new Names([[QUESTION, "question"]]), "answer");
  return {
    shapes: [{ id: "question", title: "question" }, ...shapes, { id: "answer", title: "answer" }],
    edges: [...drawing.edges.values()],
  };
}

class Drawing {
  readonly edges = new Map<string, Diagram["edges"][number]>();
  #count = 0;

  /** `target` is the shape that the graph's value flows to, if that is drawn. */
  draw(graph: Graph, outer: Names<string>, target?: string): Shape[] {
    const names = outer.with(graph.nodes.map(({ id }) => [id, this.#newId()]));
    const shapes = graph.nodes.map((node) => this.#drawNode(node, names));
    const last = graph.nodes.slice(-1).map(({ id }) => ({ name: id }));
    if (target) {
      this.#connect(graph.output ? edgeDependencies(graph.output) : last, names, target);
    } else if (graph.output) {
      const id = this.#newId();
      shapes.push({ id, title: "output" });
      this.#connect(edgeDependencies(graph.output), names, id);
    }
    return shapes;
  }

  #drawNode(node: GraphNode, names: Names<string>): Shape {
    const id = names.get(node.id) ?? "";
    if ((node.kind === "agent" || node.kind === "llm") && !node.prompt) this.#addEdge("question", id);
    this.#connect(ownDependencies(node), names, id);
    const shape = { id, title: `${node.id}: ${describeNode(node)}`, node };
    const bodies = bodiesOf(node);
    if (bodies.length === 0) return shape;
    // A bound name comes from the enclosing box itself, so it gets no arrow.
    const inside = names.with(("names" in node ? Object.values(node.names) : []).map((name) => [name, ""]));
    const children = bodies.flatMap(([key, body]) =>
      node.kind === "switch"
        ? [{ id: this.#newId(), title: `case ${key}`, children: this.draw(body, inside) }]
        : this.draw(body, inside),
    );
    return { ...shape, children };
  }

  #newId(): string {
    return `n${++this.#count}`;
  }

  #connect(dependencies: Dependency[], names: Names<string>, to: string): void {
    for (const { name } of dependencies) {
      const from = names.get(name);
      if (from) this.#addEdge(from, to);
    }
  }

  #addEdge(from: string, to: string): void {
    this.edges.set(`${from} ${to}`, { from, to });
  }
}

export function describeNode(node: GraphNode): string {
  switch (node.kind) {
    case "agent":
      return node.agent === node.id ? "agent" : `agent ${node.agent}`;
    case "llm":
      return `llm ${node.llm}`;
    case "tool":
      return `tool ${node.server}.${node.tool}`;
    case "map": {
      const width = node.names.earlier ? 1 : node.concurrency;
      return `for each ${node.names.item}${width ? `, ${width} at a time` : ""}`;
    }
    case "loop":
      return `loop, at most ${node.limit}`;
    default:
      return node.kind;
  }
}
