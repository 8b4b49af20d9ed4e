import type { FunctionDefinition } from "../pipeline/signatures.js";
import { type Type, types } from "../type.js";
import type { Graph, LowerContext } from "./graph.js";

export interface VerifyContext extends Pick<LowerContext, "member" | "report"> {
  functions?: readonly FunctionDefinition[];
}

export function verifyGraph(graph: Graph, _context: VerifyContext): Type {
  return (graph.type = types.unknown);
}
