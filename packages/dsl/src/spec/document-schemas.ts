import * as z from "zod";

import { wrapperSchema } from "./agent-settings.js";
import { ref } from "./markers.js";

/** Leaves a value as written, for the step that knows its schema. */
export const OPAQUE = { "x-opaque": true } as const;
export const WARN = { "x-unknown-keys": "warn" } as const;

export const KINDS = ["llm", "server", "agent", "workflow", "benchmark", "wrapper", "plugins"] as const;
export type DocumentKind = (typeof KINDS)[number];

export const KIND_DESCRIPTIONS: Record<DocumentKind, string> = {
  llm: "A model, and how to reach it.",
  server: "An MCP server, and how to start or reach it.",
  agent: "A model with an instruction and tools.",
  workflow: "Agents and workflows that work together.",
  benchmark: "The tasks on which an agent is scored.",
  wrapper: "Cuts long tool results down to what the model asked for.",
  plugins: "Packages and files that add types, functions, ops and servers.",
};

export const documentSchema = z
  .object({ kind: z.string().meta(OPAQUE), spec: z.looseObject({}).meta(OPAQUE) })
  .meta(WARN);

export const pluginsSchema = z
  .object({
    use: z
      .union([z.array(z.string().min(1)), z.string().min(1)])
      .describe("npm packages and local .mjs, .js or .ts files, resolved from the spec's folder."),
  })
  .meta(WARN);

export const declarationSchema = z
  .object({
    name: z.string().min(1).describe("What other documents call it."),
    type: z.string().min(1).describe("A built-in type, or one that a plugin adds."),
    config: z.looseObject({}).meta(OPAQUE).optional().describe("The type's settings."),
    description: z.string().meta(OPAQUE).optional().describe("What it is for. Editors and `alidade mcp` show it."),
    is_main: z.boolean().default(false).describe("Makes it the agent that `ask` talks to."),
  })
  .meta(WARN);

const dollars = z.number().nonnegative();

export const llmDeclarationSchema = declarationSchema
  .extend({
    price: z
      .strictObject({ input: dollars, output: dollars, cached_input: dollars.optional() })
      .optional()
      .describe("Dollars per million tokens, in place of the listed price."),
  })
  .meta(WARN);

export const benchmarkSchema = z
  .object({
    name: z.string().min(1).optional().describe("Its name in results; the spec's file name by default."),
    description: z.string().meta(OPAQUE).default("").describe("Shown in reports."),
    agent: z
      .union([ref("agent"), z.array(ref("agent")).min(1)])
      .optional()
      .describe("The agent or workflow to score, or a list to compare several."),
    tasks: z.unknown().meta(OPAQUE).optional().describe("Paths and globs of task files, or tasks written in place."),
    repeat: z.number().int().positive().default(1).describe("Trials for each task."),
    judge: ref("llm").optional().describe("The llm for every judge check that names none."),
    time_limit: z.number().positive().optional().describe("Seconds for one trial."),
    token_limit: z.number().int().positive().optional().describe("Tokens for one trial."),
  })
  .meta(WARN);

/** MCP-Universe's files hold it. */
export const withoutEffect = z.unknown().meta(OPAQUE).optional().describe("Accepted, and has no effect.");

export const wrapperDocumentSchema = z
  .object({
    name: withoutEffect,
    ...wrapperSchema.shape,
  })
  .meta(WARN);
