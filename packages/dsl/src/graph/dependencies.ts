import type { Graph, GraphNode, Input } from "./graph.js";
import { loneExpression, type Read, templateReads } from "./template-reads.js";

/** Parts a pipeline edge into the name or field that it starts from and its steps, which begin at `offset`. */
export function splitPipeline(source: string): { head: Read; steps: string | undefined; offset: number } {
  const arrow = source.indexOf("->");
  const path = (arrow < 0 ? source : source.slice(0, arrow)).trim();
  let start = source.indexOf(path);
  const [first, ...fields] = path.split(".").map((name) => {
    const range = { start, end: start + name.length };
    start = range.end + 1;
    return { name, range };
  });
  const head = { ...first!, fields };
  return { head, steps: arrow < 0 ? undefined : source.slice(arrow + 2), offset: arrow + 2 };
}

/** What an edge reads, when it only passes on a name or a field of one: `plan`, `{{ plan.steps }}`. */
export function plainRead(input: Input): Read | undefined {
  if (input.kind === "pipeline") {
    const { head, steps } = splitPipeline(input.source);
    return steps === undefined ? head : undefined;
  }
  if (input.kind !== "template") return undefined;
  const expression = loneExpression(input.source);
  const [read] = expression === undefined ? [] : templateReads(input.source);
  return read && [read, ...read.fields].map(({ name }) => name).join(".") === expression ? read : undefined;
}

/** Every name that an edge reads, with the part of the edge that reads it. */
export function inputReads(input: Input): (Read & { input: Input })[] {
  switch (input.kind) {
    case "pipeline":
      return [{ ...splitPipeline(input.source).head, input }];
    case "template":
      return templateReads(input.source).map((read) => ({ ...read, input }));
    case "record":
      return Object.values(input.fields).flatMap(inputReads);
    case "list":
      return input.items.flatMap(inputReads);
    default:
      return [];
  }
}

/** The edges that a node reads in its own graph. */
export function inputsOf(node: GraphNode): Input[] {
  const present = (...inputs: (Input | undefined)[]): Input[] => inputs.filter((input) => input !== undefined);
  switch (node.kind) {
    case "agent":
      return present(node.prompt);
    case "llm":
      return present(node.system, node.prompt);
    case "tool":
      return present(node.arguments);
    case "apply":
      return [node.value];
    case "map":
      return [node.over];
    case "switch":
      return [node.on];
    case "loop":
      return present(node.initial);
  }
}

/** The graphs inside a node. A `switch` labels each with its case. */
export function bodiesOf(node: GraphNode): [label: string, body: Graph][] {
  if (node.kind === "map" || node.kind === "loop") return [["", node.body]];
  if (node.kind !== "switch") return [];
  const cases = Object.entries(node.cases);
  return node.default ? [...cases, ["default", node.default]] : cases;
}

/** A name that a node waits for, and where that is written. */
export interface Dependency extends Pick<Input, "path"> {
  name: string;
  range?: Read["range"];
}

export function edgeDependencies(...inputs: (Input | undefined)[]): Dependency[] {
  return inputs
    .flatMap((input) => (input ? inputReads(input) : []))
    .map(({ name, range, input }) => ({ name, range, path: input.path }));
}

/** The names that a node's own edges read, and those that it is to run after. */
export function ownDependencies(node: GraphNode): Dependency[] {
  const after = (node.after ?? []).map((name, index) => ({ name, path: node.path && [...node.path, "after", index] }));
  return [...edgeDependencies(...inputsOf(node)), ...after];
}

/** The names that a node takes from outside itself, its bodies' included. */
export function dependenciesOf(node: GraphNode): Dependency[] {
  const inner = bodiesOf(node).flatMap(([, body]) => {
    const bound = new Set([...("names" in node ? Object.values(node.names) : []), ...body.nodes.map(({ id }) => id)]);
    const last = edgeDependencies(body.output, node.kind === "loop" ? node.until : undefined);
    return [...body.nodes.flatMap(dependenciesOf), ...last].filter(({ name }) => !bound.has(name));
  });
  return [...ownDependencies(node), ...inner];
}
