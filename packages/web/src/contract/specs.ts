import type { RunEvent } from "@alidade/core";
import type { Graph } from "@alidade/dsl/graph";
import { z } from "zod";

import { diagnostic, errorRecord, name, outline, time } from "./common.js";
import { answer } from "./results.js";
import type { Route } from "./route.js";

const PART = String.raw`[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .,@+=()-]*`;

/** No part starts with a dot, which rules out `..` and `.env`. */
export const filePath = z
  .string()
  .max(200)
  .regex(
    new RegExp(`^${PART}(?:/${PART})*$`, "u"),
    "Use a relative path whose parts each start with a letter, a digit or _",
  );

export const tag = z.string().regex(/^[A-Za-z\d][\w.+-]{0,63}$/, "Use up to 64 letters, digits and . _ + -");

export const source = z.strictObject({
  project: name.optional().describe("Without it, the folder that the server was started in, which is for admins"),
  release: tag.optional().describe("A release's files, in place of the project's current ones"),
  spec: filePath,
  files: z.record(filePath, z.string()).optional().describe("Unsaved text by path, laid over the saved files"),
});
export type Source = z.output<typeof source>;

const checked = z.object({
  valid: z.boolean(),
  restricted: z.boolean().describe("The operator's policy applied"),
  diagnostics: z.array(diagnostic),
  main: z.string().nullable(),
  agents: z
    .array(
      z.object({
        name: z.string(),
        kind: z.enum(["agent", "workflow"]),
        type: z.string(),
        graph: outline<Graph>("Graph", {}),
        mermaid: z.string(),
      }),
    )
    .describe("Empty unless valid"),
  benchmarks: z.array(
    z.object({ name: z.string(), agents: z.array(z.string()), tasks: z.number(), repeat: z.number() }),
  ),
});

export const specRoutes = {
  check: {
    method: "post",
    path: "/check",
    summary: "Compile a spec and its tasks; spends no token",
    role: "viewer",
    body: source,
    reply: checked,
  },
  listLocalSpecs: {
    method: "get",
    path: "/local/specs",
    summary: "List the specs in the folder that the server was started in",
    role: "admin",
    reply: z.object({ items: z.array(z.object({ path: z.string() })) }),
  },
  getLocalSpec: {
    method: "get",
    path: "/local/spec",
    summary: "Read one of those specs",
    role: "admin",
    query: z.object({ path: filePath }),
    reply: z.object({ path: z.string(), text: z.string() }),
  },
  openChat: {
    method: "post",
    path: "/chats",
    summary: "Open a conversation with an agent; nothing of it is stored",
    role: "member",
    body: source.extend({ agent: z.string().optional(), model: z.string().optional().describe("As provider/name") }),
    reply: z.object({ id: z.string(), agent: z.string(), openedAt: time }),
    status: 201,
  },
  ask: {
    method: "post",
    path: "/chats/{chat}/messages",
    summary: "Ask a question. The stream ends with `answer` or `error`, and leaving it cancels the question",
    role: "member",
    body: z.strictObject({ question: z.string().min(1) }),
    events: z.union([
      outline<RunEvent>("LiveEvent", { type: z.string(), at: time }),
      answer.extend({ type: z.literal("answer") }),
      z.object({ type: z.literal("error"), error: errorRecord }),
    ]),
  },
  closeChat: { method: "delete", path: "/chats/{chat}", summary: "End a conversation and its servers", role: "member" },
} as const satisfies Record<string, Route>;
