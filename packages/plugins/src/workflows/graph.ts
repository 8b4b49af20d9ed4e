import { defineWorkflow } from "@alidade/core";
import { analyzeSchema, isRecord, type Value, type ValuePath } from "@alidade/dsl";
import {
  type Asking,
  bodiesOf,
  graph,
  type Graph,
  type GraphNode,
  type Input,
  input,
  type LowerContext,
  mistake,
  node,
  plainRead,
} from "@alidade/dsl/graph";

import { type Body, graphConfig, type Step, type Wiring } from "./graph-config.js";
import { checkKeys, checkStep, type Kind, kindsOf, objectionTo } from "./graph-rules.js";

const DEFAULT_CONCURRENCY = 8;

export const graphWorkflow = defineWorkflow({
  type: "graph",
  description: "Named steps, wired with pipelines and prompts. Steps that do not read each other run at once.",
  config: graphConfig,
  lower(config, context) {
    const lowered = new Lowering(context).body(config, []);
    markAnswer(lowered);
    return lowered;
  },
});

class Lowering {
  constructor(readonly context: LowerContext) {}

  body({ steps = {}, result }: Body, path: ValuePath): Graph {
    const nodes = Object.entries(steps).map(([id, step]) => {
      const objection = objectionTo(id);
      if (objection) this.context.report([...path, "steps", id], mistake("invalid-name", objection), "key");
      return this.#step(id, step, [...path, "steps", id]);
    });
    if (nodes.length === 0)
      return graph([this.#refuse("step", path, "missing-key", "This needs at least one step under `steps`.")]);
    return graph(nodes, result === undefined ? undefined : wire(result, [...path, "result"]));
  }

  /** A case or a `do`: one step, or several under `steps`. The lone step's name is one that nothing can read. */
  #branch(step: Step, path: ValuePath): Graph {
    if (!step.steps || kindsOf(step).length > 0) return graph([this.#step("(step)", step, path)]);
    checkKeys(step, path, "A group of steps", ["steps", "result"], this.context);
    return this.body(step, path);
  }

  #step(id: string, step: Step, path: ValuePath): GraphNode {
    const kind = checkStep(step, path, this.context);
    if (!kind) return standIn(id);
    return { ...this.#node(kind, id, step, path), after: step.after, path, location: this.context.locate(path) };
  }

  #node(kind: Kind, id: string, step: Step, path: ValuePath): GraphNode {
    const at = (...keys: string[]): ValuePath => [...path, ...keys];
    const edge = (key: "apply" | "map" | "switch" | "until" | "initial"): Input => wire(step[key] ?? "", at(key));
    switch (kind) {
      case "agent":
        return node.agent(id, { agent: step.agent ?? "", ...this.#asking(step, path) });
      case "llm": {
        const system = step.system === undefined ? undefined : literal(step.system, at("system"));
        return node.llm(id, { llm: step.llm ?? "", system, ...this.#asking(step, path) });
      }
      case "tool": {
        const { server, tool = "", arguments: given = {}, allow_error: allowError } = step;
        if (server === undefined) return this.#refuse(id, path, "missing-key", "A `tool` step needs a `server`.");
        const args = typeof given === "string" ? wire(given, at("arguments")) : literal(given, at("arguments"));
        return node.tool(id, { server, tool, arguments: args, allowError });
      }
      case "apply":
        return node.apply(id, edge("apply"));
      case "text":
        return node.apply(id, literal(step.text, at("text")));
      case "map": {
        const { as: item = "item", concurrency = DEFAULT_CONCURRENCY } = step;
        const objection = objectionTo(item, ["index"]);
        if (objection) return this.#refuse(id, at("as"), "invalid-name", objection);
        const body = step.do ? this.#branch(step.do, at("do")) : this.body(step, path);
        return node.map(id, { over: edge("map"), names: { item, index: "index" }, concurrency, body });
      }
      case "switch": {
        const cases = Object.entries(step.cases ?? {});
        if (cases.length === 0) return this.#refuse(id, path, "missing-key", "A `switch` step needs `cases`.");
        return node.switch(id, {
          on: edge("switch"),
          cases: Object.fromEntries(cases.map(([key, branch]) => [key, this.#branch(branch, at("cases", key))])),
          default: step.default && this.#branch(step.default, at("default")),
        });
      }
      case "loop":
        if (step.must_finish && step.until === undefined) {
          this.context.report(at("must_finish"), mistake("missing-key", "`must_finish` needs an `until`."));
        }
        return node.loop(id, {
          limit: step.loop ?? 1,
          names: { round: "round", previous: "previous" },
          initial: step.initial === undefined ? undefined : edge("initial"),
          body: this.body(step, path),
          until: step.until === undefined ? undefined : edge("until"),
          mustFinish: step.must_finish,
        });
    }
  }

  #asking({ prompt, input: source, output: schema, output_format: final }: Step, path: ValuePath): Asking {
    for (const { path: inner, ...problem } of analyzeSchema(schema ?? {})) {
      this.context.report([...path, "output", ...inner], problem);
    }
    if (source === undefined) {
      return { prompt: prompt === undefined ? undefined : literal(prompt, [...path, "prompt"]), schema, final };
    }
    if (prompt !== undefined) {
      this.context.report([...path, "input"], mistake("invalid-step", "Give `prompt` or `input`, not both."));
    }
    return { prompt: wire(source, [...path, "input"]), schema, final };
  }

  #refuse(id: string, path: ValuePath, code: string, message: string): GraphNode {
    this.context.report(path, mistake(code, message));
    return standIn(id);
  }
}

/** Takes the place of a step that has a mistake. Its type is unknown, so steps that read it are not blamed too. */
function standIn(id: string): GraphNode {
  return node.apply(id, input.template("{{ none }}"));
}

/** Strings are pipelines, or Jinja when they hold a tag. */
function wire(wiring: Wiring, path: ValuePath): Input {
  return edgesOf(wiring, path, (text) => (/\{[{%]/.test(text) ? input.template(text) : input.from(text)));
}

/** Strings are Jinja. */
function literal(value: unknown, path: ValuePath): Input {
  return edgesOf(value as Value, path, input.template);
}

function edgesOf(value: Value, path: ValuePath, edgeOf: (text: string) => Input): Input {
  if (typeof value === "string") return { ...edgeOf(value), path };
  const part = (inner: Value, key: string | number): Input => edgesOf(inner, [...path, key], edgeOf);
  if (Array.isArray(value)) return { ...input.list(value.map(part)), path };
  if (!isRecord(value)) return { ...input.constant(value), path };
  return {
    ...input.record(Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, part(inner, key)]))),
    path,
  };
}

/** Gives the task's output format to each step whose own reply can become the answer. */
function markAnswer({ nodes, output }: Graph): void {
  const read = output && plainRead(output);
  const last = output ? nodes.find(({ id }) => id === read?.name && read.fields.length === 0) : nodes.at(-1);
  if (last?.kind === "agent" || last?.kind === "llm") last.final ??= last.schema === undefined;
  else if (last && last.kind !== "map") for (const [, body] of bodiesOf(last)) markAnswer(body);
}
