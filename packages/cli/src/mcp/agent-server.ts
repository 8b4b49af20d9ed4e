import { basename } from "node:path";

import { type LoadedProgram, messageOf, type Runtime, Seats, subjectOf, z } from "@alidade/core";
import type { ValueRecord } from "@alidade/dsl";
import type { AgentDeclaration } from "@alidade/dsl/spec";
import { type CallToolResult, McpServer, type ServerContext } from "@modelcontextprotocol/server";

import manifest from "../../package.json" with { type: "json" };
import type { McpFlags } from "../commands/mcp.js";
import { chooseAgent } from "../runtime.js";
import { reportProgress } from "./progress.js";

const inputSchema = z.object({
  question: z.string().trim().min(1).describe("The request, in full. The agent remembers no earlier call."),
  output_format: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("A sample of the JSON object that the answer should be."),
});

/** Makes the SDK server of each connection or request. All of them share one limit on calls at once. */
export function agentServers(runtime: Runtime, program: LoadedProgram, flags: McpFlags): () => McpServer {
  const names = flags.agent ?? (program.agents.size > 0 ? [...program.agents.keys()] : [undefined]);
  const tools = byToolName([...new Set(names)].map((name) => chooseAgent(program, name)));
  // Refuses a wrong --model now, and not at each call.
  for (const { name } of tools.values()) subjectOf(program, name, flags.model);
  const seats = new Seats(flags.concurrency);

  async function call(
    agent: string,
    input: z.output<typeof inputSchema>,
    context: ServerContext,
  ): Promise<CallToolResult> {
    const { signal } = context.mcpReq;
    const { onEvent, stop } = reportProgress(context);
    const outputFormat = input.output_format as ValueRecord | undefined;
    try {
      await seats.enter(signal);
      const { answer, ...figures } = await runtime
        .ask(program, input.question, { agent, model: flags.model, outputFormat, signal, onEvent })
        .finally(() => seats.leave());
      const text = answer ?? `The agent stopped without an answer: ${figures.stop}.`;
      return { content: [{ type: "text", text }], isError: answer === null, _meta: { "alidade/answer": figures } };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    } finally {
      await stop();
    }
  }

  return () => {
    const server = new McpServer({ name: "alidade", title: basename(program.file), version: manifest.version });
    for (const [name, agent] of tools) {
      const tool = { title: agent.name, description: describe(agent), inputSchema };
      server.registerTool(name, tool, (input, context) => call(agent.name, input, context));
    }
    return server;
  };
}

/** Names that every provider takes. An agent whose own name is one keeps it. */
function byToolName(agents: readonly AgentDeclaration[]): Map<string, AgentDeclaration> {
  const taken = new Set(agents.map(({ name }) => name));
  return new Map(
    agents.map((agent) => {
      if (/^[A-Za-z_][\w-]{0,63}$/.test(agent.name)) return [agent.name, agent];
      const stem = agent.name
        .replace(/[^\w-]+/g, "_")
        .replace(/^[\d-]/, "_$&")
        .slice(0, 58);
      let name = stem;
      for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
      taken.add(name);
      return [name, agent];
    }),
  );
}

/** An instruction is not shown when a variable, which may be a secret, could have gone into it. */
function describe({ name, kind, description, settings, variables }: AgentDeclaration): string {
  const instruction = variables.length > 0 ? "" : settings.instruction.trim();
  return description ?? `Asks the ${kind} "${name}".${instruction && ` Its instruction: ${instruction}`}`;
}
