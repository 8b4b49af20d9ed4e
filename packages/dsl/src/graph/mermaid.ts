import type { Graph, GraphNode } from "./graph.js";
import { bodiesOf, type Dependency, edgeDependencies, Names, ownDependencies, QUESTION } from "./structure.js";

/** A Mermaid flowchart. Names appear only inside labels, escaped, so no name can change the diagram's syntax. */
export function toMermaid(graph: Graph): string {
  const chart = new Chart();
  chart.draw(graph, new Names([[QUESTION, "question"]]), "answer", "  ");
  return ["flowchart TD", '  question(["question"])', ...chart.shapes, '  answer(["answer"])', ...chart.edges, ""].join(
    "\n",
  );
}

class Chart {
  readonly shapes: string[] = [];
  readonly edges = new Set<string>();
  #count = 0;

  /** `target` is the shape that the graph's value flows to, if that is drawn. */
  draw(graph: Graph, outer: Names<string>, target: string | undefined, indent: string): void {
    const names = outer.with(graph.nodes.map(({ id }) => [id, `n${++this.#count}`]));
    for (const node of graph.nodes) {
      const shape = names.get(node.id) ?? "";
      const asksQuestion = (node.kind === "agent" || node.kind === "llm") && !node.prompt;
      if (asksQuestion) this.edges.add(`  question --> ${shape}`);
      this.#connect(ownDependencies(node), names, shape);
      this.#drawNode(node, shape, names, indent);
    }
    const last = graph.nodes.slice(-1).map(({ id }) => ({ name: id }));
    if (target) this.#connect(graph.output ? edgeDependencies(graph.output) : last, names, target);
    else if (graph.output) this.#drawOutput(edgeDependencies(graph.output), names, indent);
  }

  #drawOutput(dependencies: Dependency[], names: Names<string>, indent: string): void {
    const shape = `n${++this.#count}`;
    this.shapes.push(`${indent}${shape}(["output"])`);
    this.#connect(dependencies, names, shape);
  }

  #drawNode(node: GraphNode, shape: string, names: Names<string>, indent: string): void {
    const title = label(`${node.id}: ${describe(node)}`);
    const bodies = bodiesOf(node);
    if (bodies.length === 0) {
      this.shapes.push(`${indent}${shape}[${title}]`);
      return;
    }
    // A bound name comes from the enclosing box itself, so it gets no arrow.
    const inside = names.with(("names" in node ? Object.values(node.names) : []).map((name) => [name, ""]));
    this.#box(shape, title, indent, (inner) => {
      for (const [key, body] of bodies) {
        const drawBody = (depth: string): void => this.draw(body, inside, undefined, depth);
        if (node.kind === "switch") this.#box(`n${++this.#count}`, label(`case ${key}`), inner, drawBody);
        else drawBody(inner);
      }
    });
  }

  #box(shape: string, title: string, indent: string, fill: (indent: string) => void): void {
    this.shapes.push(`${indent}subgraph ${shape} [${title}]`);
    fill(`${indent}  `);
    this.shapes.push(`${indent}end`);
  }

  #connect(dependencies: Dependency[], names: Names<string>, target: string): void {
    for (const { name } of dependencies) {
      const source = names.get(name);
      if (source) this.edges.add(`  ${source} --> ${target}`);
    }
  }
}

function describe(node: GraphNode): string {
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

function label(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N} _.,:-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}
