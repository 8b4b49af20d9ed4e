import * as z from "zod";

import type { Variables } from "../environment.js";
import { isAlidadeError, messageOf } from "../errors.js";
import type { Call, Connection } from "./connection.js";
import type { ToolContext, ToolDefinition } from "./server-definition.js";
import { refusedResult, type ServerTool, textResult, type ToolResult } from "./tools.js";

export function describeTool({ name, description, input, readOnly = false }: ToolDefinition): ServerTool {
  const { $schema, ...inputSchema } = z.toJSONSchema(input ?? z.object({}), { io: "input", unrepresentable: "any" });
  return { name, description, inputSchema, readOnly };
}

/** Tools that run in this process, called directly, with one session's state. */
export class LocalConnection implements Connection {
  readonly version = "in-process";
  readonly protocol = "in-process";
  readonly failure = undefined;
  private readonly closers: (() => void | Promise<void>)[] = [];
  private readonly session: ToolContext["session"] = {
    state: new Map(),
    onClose: (close) => void this.closers.push(close),
  };

  constructor(
    private readonly definitions: readonly ToolDefinition[],
    private readonly fetch: typeof globalThis.fetch,
    private readonly tools: readonly ServerTool[] = definitions.map(describeTool),
  ) {}

  listTools(): Promise<readonly ServerTool[]> {
    return Promise.resolve(this.tools);
  }

  async callTool(name: string, args: Record<string, unknown>, call: Call, env: () => Variables): Promise<ToolResult> {
    const tool = this.definitions.find((definition) => definition.name === name);
    if (!tool) return refusedResult("unknown-tool", `There is no tool named "${name}".`);
    try {
      const input = await tool.input?.safeParseAsync(args);
      if (input?.error) {
        const text = `Invalid arguments for ${name}:\n${z.prettifyError(input.error)}`;
        return refusedResult("invalid-arguments", text);
      }
      const result = await tool.run(input ? input.data : {}, {
        get signal() {
          return call.signal;
        },
        env: env(),
        fetch: this.fetch,
        session: this.session,
      });
      return typeof result === "string" ? textResult(result) : result;
    } catch (error) {
      if (isAlidadeError(error)) throw error;
      return textResult(messageOf(error), true);
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.closers.splice(0).map(async (close) => close()));
  }
}
