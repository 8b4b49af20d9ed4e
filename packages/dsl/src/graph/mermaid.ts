import { diagramOf, type Shape } from "./diagram.js";
import type { Graph } from "./graph.js";

/** A Mermaid flowchart. Names appear only inside labels, escaped, so no name can change the diagram's syntax. */
export function toMermaid(graph: Graph): string {
  const { shapes, edges } = diagramOf(graph);
  const arrows = edges.map(({ from, to }) => `  ${from} --> ${to}`);
  return ["flowchart TD", ...shapes.flatMap((shape) => linesOf(shape, "  ")), ...arrows, ""].join("\n");
}

function linesOf({ id, title, node, children }: Shape, indent: string): string[] {
  if (!children) return [node ? `${indent}${id}[${label(title)}]` : `${indent}${id}([${label(title)}])`];
  const inner = children.flatMap((child) => linesOf(child, `${indent}  `));
  return [`${indent}subgraph ${id} [${label(title)}]`, ...inner, `${indent}end`];
}

function label(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N} _.,:-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}
