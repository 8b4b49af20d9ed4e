import * as z from "zod";

import { OPAQUE, WARN } from "../document-schemas.js";
import { serverUseSchema } from "../server-use.js";

const value = z.unknown().meta(OPAQUE).optional();
const mapping = z.looseObject({}).meta(OPAQUE).optional();
const list = z.array(z.unknown()).meta(OPAQUE).optional();

export const checkSchema = z
  .object({
    func: z.string().describe("The pipeline that turns the answer into the values to judge."),
    op: z.string().optional().describe("What judges each value. Without one, the pipeline need only succeed."),
    value: value.describe("What the op compares with."),
    op_args: value.describe("The op's settings."),
    desc: z.string().optional().describe("Shown in reports."),
  })
  .meta(WARN);

export const prepareSchema = z
  .object({
    prepare_func: z.string().min(1).describe("A plugin's prepare action."),
    prepare_args: mapping.describe("The action's arguments."),
  })
  .meta(WARN);

export const cleanupSchema = z
  .object({
    server: z.string().default("").describe("The server of `tool`, or of `cleanup_func` when that is a tool."),
    tool: z.string().default("").describe("It runs after each successful call of this tool; without one, once."),
    cleanup_func: z.string().min(1).describe("A plugin's cleanup action, or else a tool of the server."),
    cleanup_args: mapping.describe("Strings may be `$name` or `$return -> …` expressions."),
  })
  .meta(WARN);

export const serverUsesSchema = z.array(serverUseSchema);

export const taskFileSchema = z
  .object({
    category: z.string().default("general").describe("A label that results are grouped by."),
    question: z.string().min(1).describe("What the agent is asked."),
    output_format: z
      .union([z.looseObject({}), z.array(z.unknown()), z.string()])
      .meta(OPAQUE)
      .optional()
      .describe("A sample of the answer, shown to the agent."),
    output_schema: mapping.describe("A JSON Schema of the answer. Checks are typed against it."),
    mcp_servers: value.describe("With `use_specified_server`, the servers that replace the agent's."),
    use_specified_server: z
      .boolean()
      .default(false)
      .describe("Gives the agent `mcp_servers` in place of its own servers."),
    evaluators: list.describe("The checks. An answer must pass them all."),
    prepares: list.describe("Actions that run before the agent."),
    cleanups: list.describe("Actions that run after the checks."),
    examples: z
      .strictObject({ pass: list, fail: list })
      .optional()
      .describe("Answers that must pass and must fail. They are tried when the task is compiled."),
    literal: z.boolean().default(false).describe("Leaves every `{{VAR}}` as written."),
  })
  .meta({ "x-unknown-keys": "ignore" });
