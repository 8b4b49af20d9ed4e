import type { Value } from "@alidade/dsl";
import type { Names } from "@alidade/dsl/graph";

import type { AgentInput, AgentOutput, Scope } from "../effects/scope.js";

/** A node's value, with the text that it was read from, so that an answer passes through unchanged. */
export interface Result {
  value: Value;
  text?: string;
}

/** Where a node runs. */
export interface Frame {
  scope: Scope;
  names: Names<Result>;
  /** What the agent or workflow was asked. */
  task: AgentInput;
  /** Runs a member. */
  ask: (name: string, input: AgentInput, scope: Scope) => Promise<AgentOutput>;
}

/** Ends a graph without an answer, through the agent's fault. `invoke` returns its `output`. */
export class Halt extends Error {
  override readonly name = "Halt";

  constructor(readonly output: AgentOutput & { stop: string }) {
    super(`It stopped without an answer (${output.stop}).`);
  }
}

/** A halt that the graph itself decided on. The journal gets the reason. */
export function halt(scope: Scope, stop: string, reason: string): Halt {
  scope.notice(stop, reason);
  return new Halt({ text: "", stop });
}
