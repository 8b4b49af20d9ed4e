import type { Command } from "commander";

import { type JsonFlag, jsonOption, type ServersFlag, serversOption, text } from "../options.js";

export interface GraphFlags extends JsonFlag, ServersFlag {
  agent?: string;
}

export function declareGraph(program: Command): void {
  program
    .command("graph")
    .description("print what an agent or workflow compiles to, as Mermaid")
    .argument("<spec>", "a spec file")
    .option("--agent <name>", "the agent or workflow to draw (default: the spec's main one)", text)
    .addOption(serversOption())
    .addOption(jsonOption())
    .action(async (spec: string, flags: GraphFlags) => (await import("../actions/graph.js")).graph(spec, flags));
}
