import { defineWorkflow } from "@alidade/core";
import { isRecord, type Value, type ValuePath } from "@alidade/dsl";
import {
  type Asking,
  bodiesOf,
  graph,
  type Graph,
  type GraphNode,
  type Input,
  input,
  isTemplateWord,
  type LowerContext,
  mistake,
  node,
  plainRead,
  QUESTION,
} from "@alidade/dsl/graph";

import { type Body, graphConfig, type Step, type Wiring } from "./graph-config.js";

const DEFAULT_CONCURRENCY = 8;
const ASKING_KEYS = ["prompt", "input", "output", "output_format"] as const;

/** The key that makes a step of each kind, and the other keys that it takes. */
const KEYS = {
  agent: ASKING_KEYS,
  llm: [...ASKING_KEYS, "system"],
  tool: ["server", "arguments", "allow_error"],
  apply: [],
  text: [],
  map: ["as", "concurrency", "do", "steps", "result"],
  switch: ["cases", "default"],
  loop: ["until", "initial", "must_finish", "steps", "result"],
} satisfies Record<string, readonly (keyof Step)[]>;

type Kind = keyof typeof KEYS;

const KINDS = Object.keys(KEYS) as Kind[];
const listed = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(", ");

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
      this.#checkName(id, [...path, "steps", id]);
      return this.#step(id, step, [...path, "steps", id]);
    });
    if (nodes.length === 0)
      return graph([this.#refuse("step", path, "missing-key", "This needs at least one step under `steps`.")]);
    return graph(nodes, result === undefined ? undefined : wire(result, [...path, "result"]));
  }

  /** A case or a `do`: one step, or several under `steps`. The lone step's name is one that nothing can read. */
  #branch(step: Step, path: ValuePath): Graph {
    if (!step.steps || KINDS.some((kind) => step[kind] !== undefined)) return graph([this.#step("(step)", step, path)]);
    this.#checkKeys(step, path, "A group of steps", ["steps", "result"]);
    return this.body(step, path);
  }

  #step(id: string, step: Step, path: ValuePath): GraphNode {
    const kinds = KINDS.filter((kind) => step[kind] !== undefined);
    const [kind] = kinds;
    if (!kind) return this.#refuse(id, path, "invalid-step", `A step needs one of ${listed(KINDS)}.`);
    if (kinds.length > 1) {
      const hint = kinds.includes("map") ? " Put what runs for each item under `do`." : "";
      return this.#refuse(id, path, "invalid-step", `A step does one thing, but this has ${listed(kinds)}.${hint}`);
    }
    this.#checkKeys(step, path, `A step with \`${kind}\``, [kind, ...KEYS[kind], "after"]);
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
        this.#checkName(item, at("as"));
        if (step.do) this.#checkKeys(step, path, "A `map` with `do`", ["map", "as", "concurrency", "do", "after"]);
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
    if (source === undefined) {
      return { prompt: prompt === undefined ? undefined : literal(prompt, [...path, "prompt"]), schema, final };
    }
    if (prompt !== undefined) {
      this.context.report([...path, "input"], mistake("invalid-step", "Give `prompt` or `input`, not both."));
    }
    return { prompt: wire(source, [...path, "input"]), schema, final };
  }

  #checkKeys(step: Step, path: ValuePath, subject: string, allowed: readonly string[]): void {
    for (const key of Object.keys(step).filter((key) => !allowed.includes(key))) {
      const message = `${subject} does not take \`${key}\`. It takes ${listed(allowed)}.`;
      this.context.report([...path, key], mistake("unknown-key", message));
    }
  }

  #checkName(name: string, path: ValuePath): void {
    const problem = (message: string): void => this.context.report(path, mistake("invalid-name", message));
    if (name === QUESTION || isTemplateWord(name))
      problem(`\`${name}\` already has a meaning in prompts. Choose another name.`);
    else if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) {
      const usable = name.replace(/[^\p{L}\p{N}_]+/gu, "_").replace(/^(?=\p{N})/u, "step_");
      problem(`A prompt could not read \`${name}\`. Use letters, digits and \`_\`, as in \`${usable}\`.`);
    }
  }

  /** Reports a step that cannot be built, and stands in for it so that those that read it are not blamed too. */
  #refuse(id: string, path: ValuePath, code: string, message: string): GraphNode {
    this.context.report(path, mistake(code, message));
    return { ...node.apply(id, input.template("{{ none }}")), path };
  }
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
