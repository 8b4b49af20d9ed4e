import { toMermaid } from "@alidade/dsl/graph";

import type { GraphFlags } from "../commands/graph.js";
import { chooseAgent, loadDeclarations } from "../runtime.js";
import { print, printJson } from "../terminal/output.js";
import { printable } from "../terminal/text.js";

export async function graph(spec: string, flags: GraphFlags): Promise<void> {
  const agent = chooseAgent(await loadDeclarations(spec, flags.servers), flags.agent);
  if (flags.json) printJson(agent.graph);
  else print(printable(toMermaid(agent.graph).trimEnd()));
}
