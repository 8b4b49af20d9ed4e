import { formatType, typeOfSchema } from "../index.js";
import { commonType } from "../type-relations.js";
import { type Type, types } from "../type.js";
import { declaredFieldsOnly, mistake, typeOfInput, unknownStep, type VerifyContext } from "./edge-types.js";
import type { Graph, GraphNode, Input, LoopNode, MapNode } from "./graph.js";
import { Names, QUESTION } from "./names.js";
import { cyclesOf, schedule } from "./schedule.js";
import { bodiesOf, inputsOf } from "./dependencies.js";

/**
 * Reports a graph's unknown names, cycles and ill-typed edges, fills in the `type` of the graph and of each node, and
 * returns the graph's. Verify its members first.
 */
export function verifyGraph(graph: Graph, context: VerifyContext): Type {
  return new Verifier(context).graph(graph, new Names([[QUESTION, types.text]])).type;
}

class Verifier {
  constructor(
    readonly context: VerifyContext,
    /** Only the types are wanted. */
    readonly isSilent = false,
  ) {}

  graph(graph: Graph, outer: Names<Type>): { type: Type; names: Names<Type> } {
    const names = outer.with();
    for (const { id, path = [] } of graph.nodes) {
      if (names.own.has(id)) this.context.report(path, mistake("duplicate-step", `Two steps are named \`${id}\`.`));
      names.own.set(id, types.unknown);
    }
    const { ordered, blocked } = schedule(graph);
    for (const cycle of cyclesOf(blocked)) {
      const ids = [...cycle, ...cycle.slice(0, 1)].map(({ node }) => node.id);
      const edge = cycle[0]?.waitsFor.get(ids[1] ?? "");
      const message = `Steps wait for each other: ${ids.join(" -> ")}. To repeat steps, put them in a \`loop\`.`;
      this.context.report(edge?.path ?? [], mistake("step-cycle", message), edge?.range);
    }
    for (const { node } of [...ordered, ...blocked]) {
      node.after?.forEach((name, index) => {
        if (!names.get(name)) this.context.report([...(node.path ?? []), "after", index], unknownStep(name, names));
      });
      node.type = this.#node(node, names);
      names.own.set(node.id, node.type);
    }
    graph.type = graph.output ? this.#edge(graph.output, names) : (graph.nodes.at(-1)?.type ?? types.null);
    return { type: graph.type, names };
  }

  #node(node: GraphNode, names: Names<Type>): Type {
    switch (node.kind) {
      case "agent":
      case "llm": {
        for (const input of inputsOf(node)) this.#edge(input, names);
        if (node.schema) return declaredFieldsOnly(typeOfSchema(node.schema));
        return node.kind === "agent" ? declaredFieldsOnly(this.context.member(node.agent).output) : types.text;
      }
      case "tool":
        if (node.arguments) this.#expect(node.arguments, names, ["record"], "A tool takes a record of arguments");
        return types.text;
      case "apply":
        return this.#edge(node.value, names);
      case "switch":
        this.#expect(node.on, names, ["text", "number", "boolean"], "`switch` needs text, a number or a boolean");
        return commonType(bodiesOf(node).map(([, body]) => this.graph(body, names).type));
      case "map":
        return this.#map(node, names);
      case "loop":
        return this.#loop(node, names);
    }
  }

  #map({ over, names: bound, body }: MapNode, outer: Names<Type>): Type {
    const list = this.#expect(over, outer, ["list"], "`map` needs a list");
    if (list.nullable) {
      const message = "This list may be absent, which would fail the trial. Name it under its shape's `required`.";
      this.context.report(over.path ?? [], { severity: "warning", code: "may-be-null", message });
    }
    const inside = (own: Type): Names<Type> =>
      outer.with([
        [bound.item, list.kind === "list" ? list.item : types.unknown],
        [bound.index, types.number],
        [bound.earlier, types.list(own)],
      ]);
    return types.list(this.graph(body, inside(bound.earlier ? this.#guess(body, inside) : types.unknown)).type);
  }

  #loop({ names: bound, initial, body, until, collect }: LoopNode, outer: Names<Type>): Type {
    const first = initial ? this.#edge(initial, outer) : types.null;
    const inside = (own: Type): Names<Type> =>
      outer.with([
        [bound.round, types.number],
        [bound.previous, commonType([first, own])],
        [bound.earlier, types.list(own)],
      ]);
    const { type, names } = this.graph(body, inside(this.#guess(body, inside)));
    if (until) this.#expect(until, names, ["boolean"], "`until` needs true or false");
    return collect ? types.list(type) : type;
  }

  /** A body that reads its own earlier values needs their type before it can be checked. */
  #guess(body: Graph, inside: (own: Type) => Names<Type>): Type {
    if (this.isSilent) return types.unknown;
    const context: VerifyContext = {
      functions: this.context.functions,
      member: (name) => this.context.member(name),
      report: () => undefined,
    };
    return new Verifier(context, true).graph(body, inside(types.unknown)).type;
  }

  #edge(input: Input, names: Names<Type>): Type {
    return typeOfInput(input, names, this.context);
  }

  #expect(input: Input, names: Names<Type>, kinds: Type["kind"][], need: string): Type {
    const type = this.#edge(input, names);
    if (type.kind === "unknown" || kinds.includes(type.kind)) return type;
    const hint = type.kind === "text" ? " Declare an `output` shape for that step, or read it with `-> json`." : "";
    this.context.report(input.path ?? [], mistake("type-mismatch", `${need}, but this is ${formatType(type)}.${hint}`));
    return types.unknown;
  }
}
