import type { Location, Problem, ValuePath } from "../diagnostic.js";
import type { Type } from "../type.js";

/** What an agent or a workflow compiles to. Plain JSON. */
export interface Graph {
  nodes: GraphNode[];
}

export interface GraphNode {
  id: string;
  kind: string;
}

/** What a workflow may know about an agent or workflow that it names. */
export interface Member {
  name: string;
  instruction: string;
  servers: readonly string[];
  /** The shape that it declares for its answer; text when it declares none. */
  output: Type;
}

export interface LowerContext {
  name: string;
  member(name: string): Member;
  /** Where a value under `config` stands, or the nearest enclosing one. */
  locate(path: ValuePath): Location;
  /** Reports a mistake under `config`. `within` narrows it to offsets inside a string value. */
  report(path: ValuePath, problem: Problem, within?: { start: number; end: number }): void;
}
