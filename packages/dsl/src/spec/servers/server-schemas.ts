import * as z from "zod";

import type { Catalog, Signature } from "../catalog.js";
import { secret } from "../markers.js";

const DEFERRED = { "x-deferred": true } as const;

const entries = z.record(z.string(), z.string()).meta(DEFERRED).optional();
export const envSchema = entries.describe("Variables for its process, over a small safe base.");

export const serverSettings = {
  isolation: z.enum(["trial", "shared", "exclusive"]).optional().describe("How trials share it; inferred by default."),
  timeout: z.number().positive().optional().describe("Seconds for one call."),
  max_concurrency: z.number().int().positive().optional().describe("The most calls in flight, across all trials."),
  elicitation: z.literal("defaults").optional().describe("Accepts the server's forms, with their default values."),
};

export const stdioSchema = z.object({
  command: z.string().min(1).meta(DEFERRED).describe("The program to start. No shell reads it."),
  args: z.array(z.string()).meta(DEFERRED).optional().describe("The program's arguments."),
  env: envSchema,
  cwd: z.string().meta(DEFERRED).optional().describe("Where it starts; the spec's folder by default."),
  ...serverSettings,
});

const oauthSchema = z.object({
  grant: z.enum(["client_credentials", "browser"]),
  client_id: z.string().meta(DEFERRED).optional(),
  client_secret: secret()
    .meta({ "x-secret": true, ...DEFERRED })
    .optional(),
  scope: z.string().meta(DEFERRED).optional(),
  private_key: secret()
    .meta({ "x-secret": true, ...DEFERRED })
    .optional(),
  algorithm: z.string().optional(),
  issuer: z.string().optional(),
  client_metadata_url: z.string().optional(),
  redirect_port: z.number().int().min(0).max(65535).optional(),
});

export const remoteSchema = z.object({
  url: z
    .string()
    .refine((url) => /^(https?:\/\/\S|\{\{)/i.test(url), "it must start with http:// or https://")
    .meta(DEFERRED)
    .describe("The server's endpoint."),
  headers: entries.describe("Sent with every request."),
  oauth: oauthSchema.optional().describe("How to get an access token."),
  ...serverSettings,
});

const presetSchema = z.object({ env: envSchema, ...serverSettings });

export type ServerConfig = z.output<typeof stdioSchema | typeof remoteSchema | typeof presetSchema>;

/** What a `server` document may name as its `type`. */
export function serverTypes({ servers }: Catalog): (Signature & { config: z.ZodType<ServerConfig> })[] {
  return [
    { type: "stdio", description: "A program that speaks MCP on its standard streams.", config: stdioSchema },
    { type: "http", aliases: ["streamable-http"], description: "A streamable HTTP server.", config: remoteSchema },
    { type: "sse", description: "A server on the older HTTP and SSE transport.", config: remoteSchema },
    ...servers.map(({ name, description }) => ({ type: name, description: description ?? "", config: presetSchema })),
  ];
}
