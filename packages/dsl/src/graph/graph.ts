import type { Location, Problem, Range, ValuePath } from "../diagnostic.js";
import type { Type } from "../type.js";
import type { JsonSchema, Value } from "../value.js";

/** What an agent or a workflow compiles to. Plain JSON. A node starts once the nodes that it reads have ended. */
export interface Graph {
  nodes: GraphNode[];
  /** The graph's value; that of its last node by default. */
  output?: Input;
  /** The type of that value. `verifyGraph` fills it in. */
  type?: Type;
}

/** Where something was written, under its document's `config`. */
export interface Origin {
  path?: ValuePath;
}

/**
 * An edge: how a node gets a value. A name is a node of this graph or of an enclosing one, a name that an enclosing
 * `map` or `loop` binds, or `question`.
 */
export type Input = Origin &
  (
    | { kind: "constant"; value: Value }
    /** A name or a field of one, then any steps: `plan.steps -> len`. */
    | { kind: "pipeline"; source: string }
    /** Jinja. It gives text, unless it is a lone `{{ expression }}`, which keeps its type. */
    | { kind: "template"; source: string }
    | { kind: "record"; fields: Record<string, Input> }
    | { kind: "list"; items: Input[] }
    /** `{name, instruction, tools: [{server, name, description}]}` for each, with the tools that it has in this trial. */
    | { kind: "members"; names: string[] }
  );

export interface BaseNode extends Origin {
  /** Unique in its graph. It names the node's value and its span. */
  id: string;
  /** Nodes to wait for, though their values are not read. */
  after?: string[];
  location?: Location;
  /** The type of its value. `verifyGraph` fills it in. */
  type?: Type;
}

/** A node that asks a model. One whose prompt reads `question` also gets the earlier turns of a chat. */
export interface Asking {
  /** The question by default. */
  prompt?: Input;
  /** It writes the answer, so it is given the task's output format. */
  final?: boolean;
  /** The shape of the reply, which is then the node's value. */
  schema?: JsonSchema;
}

export interface AgentNode extends BaseNode, Asking {
  kind: "agent";
  /** An agent or a workflow. */
  agent: string;
}

export interface LlmNode extends BaseNode, Asking {
  kind: "llm";
  llm: string;
  system?: Input;
  /** How many turns it gets to mend a reply of another shape; 1 by default. */
  repairs?: number;
}

export interface ToolNode extends BaseNode {
  kind: "tool";
  server: string;
  tool: string;
  arguments?: Input;
  /** Take an error's text as the node's value, instead of failing the trial. */
  allowError?: boolean;
}

export interface ApplyNode extends BaseNode {
  kind: "apply";
  value: Input;
}

/** Runs `body` for each item. Its value lists theirs, in the order of the items. */
export interface MapNode extends BaseNode {
  kind: "map";
  over: Input;
  /** What the body calls the item, its position from 0, and the earlier items' values. `earlier` makes it serial. */
  names: { item: string; index?: string; earlier?: string };
  /** The most items in flight; all by default. */
  concurrency?: number;
  body: Graph;
}

/** Runs the case whose key is the text of `on`. */
export interface SwitchNode extends BaseNode {
  kind: "switch";
  on: Input;
  cases: Record<string, Graph>;
  default?: Graph;
}

export interface LoopNode extends BaseNode {
  kind: "loop";
  /** The most rounds. */
  limit: number;
  /** What the body calls the round from 1, the last round's value, and the list of all earlier rounds' values. */
  names: { round?: string; previous?: string; earlier?: string };
  /** `previous` in the first round; null by default. */
  initial?: Input;
  body: Graph;
  /** Read after each round, among the body's names. */
  until?: Input;
  /** Whether to fail the trial with `step-limit` when `until` never holds. */
  mustFinish?: boolean;
  /** Its value lists every round's, instead of being the last one's. */
  collect?: boolean;
}

export type GraphNode = AgentNode | LlmNode | ToolNode | ApplyNode | MapNode | SwitchNode | LoopNode;

/** What a workflow may know about an agent or workflow that it names. */
export interface Member {
  name: string;
  instruction: string;
  servers: readonly string[];
  /** The shape that it declares for its answer; text when it declares none. For a workflow, its graph's `type`. */
  output: Type;
}

export interface LowerContext {
  name: string;
  member(name: string): Member;
  /** Where a value under `config` stands, or the nearest enclosing one. */
  locate(path: ValuePath): Location;
  /** Reports a mistake under `config`. `within` narrows it to offsets inside a string value, or to the key. */
  report(path: ValuePath, problem: Problem, within?: Range | "key"): void;
}
