import { Names, QUESTION } from "@alidade/dsl/graph";

import { runAgent } from "../agent/index.js";
import type { AgentInput, AgentOutput, Scope } from "../effects/scope.js";
import { runGraph } from "./executor.js";
import { type Frame, Halt } from "./frame.js";
import { textOfResult } from "./inputs.js";
import { declarationOf } from "./members.js";

/**
 * The one way to run an agent or a workflow: it runs the declaration's graph. When that ends without an answer
 * through the agent's fault, `stop` says why. Anything else that goes wrong is thrown.
 */
export async function invoke(name: string, input: AgentInput, scope: Scope): Promise<AgentOutput> {
  const declaration = declarationOf(name, scope);
  const { kind, graph } = declaration;
  // An agent's graph names the agent itself, and that node is where its loop runs.
  const ask: Frame["ask"] = (member, task, at) =>
    kind === "agent" && member === name
      ? at.span({ kind, name }, (inside) => runAgent(declaration, task, inside, invoke))
      : invoke(member, task, at);
  const run = async (at: Scope): Promise<AgentOutput> => {
    const names = new Names([[QUESTION, { value: input.question }]]);
    const result = await runGraph(graph, { scope: at, names, task: input, ask });
    const text = textOfResult(result);
    return result.value === text ? { text } : { text, value: result.value };
  };
  try {
    return await (kind === "workflow" ? scope.span({ kind, name }, run) : run(scope));
  } catch (error) {
    if (error instanceof Halt) return error.output;
    throw error;
  }
}
