import { describeTool } from "../../mcp/local-connection.js";
import type { ServerDefinition } from "../../mcp/server-definition.js";
import { textOf } from "../../model/messages.js";
import type { Script } from "../scripted-model.js";
import { type TestBed, testRun } from "../test-run.js";
import { demand, demandEqual, demandNoErrors, openTask, type Rules } from "./contract.js";

export interface ServerSample extends Pick<TestBed, "plugins" | "env" | "cwd"> {
  /** Calls that must succeed, in this order. `result` is text that the result must contain. */
  calls?: readonly { tool: string; arguments?: Record<string, unknown>; result?: string }[];
}

export function serverRules(server: ServerDefinition, { calls = [], ...bed }: ServerSample): Rules {
  const task = openTask("Call the tools.", { use_specified_server: true, mcp_servers: [{ name: server.name }] });
  return {
    ...("tools" in server && {
      async "gives each tool a name of its own, a description and an object schema"() {
        const tools = typeof server.tools === "function" ? await server.tools() : server.tools;
        for (const [index, { name, description, inputSchema }] of tools.map(describeTool).entries()) {
          demand(tools.findIndex((tool) => tool.name === name) === index, `Two tools are named \`${name}\`.`);
          demand(description, `\`${name}\` has no description.`);
          demandEqual((inputSchema as { type?: unknown }).type, "object", `The type of \`${name}\`'s input`);
        }
      },
    }),
    async "starts, and answers the sample's calls"() {
      const script: Script = (_, { turn }) =>
        turn === 0 && calls.length > 0
          ? { calls: calls.map((call) => ({ call: call.tool, arguments: call.arguments ?? {} })) }
          : "Done.";
      const run = await testRun({ ...bed, script }, [task]);
      demandNoErrors(run);
      const results = run.requests.at(-1)?.messages.filter((message) => message.role === "tool") ?? [];
      for (const [index, { tool, result = "" }] of calls.entries()) {
        const text = textOf(results[index]?.content ?? []);
        demand(results[index]?.isError === false && text.includes(result), `\`${tool}\` gave: ${text}`);
      }
    },
  };
}
