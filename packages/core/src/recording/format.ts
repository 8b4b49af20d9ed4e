import * as z from "zod";

import type { EffectEvent } from "../effects/playback.js";
import type { EventOf } from "../journal/events.js";

export const RECORDING_FORMAT = "alidade-recording";
export const RECORDING_VERSION = 1;

/** An event without its time, duration and trial, so that two recordings of the same behaviour are the same text. */
export type RecordedEvent = EffectEvent | EventOf<"prepare.end">;

const names = z.array(z.string());

export const headerSchema = z.object({
  format: z.literal(RECORDING_FORMAT),
  version: z.number().int(),
  agents: z.array(z.object({ name: z.string(), models: names })),
  options: z.object({
    tasks: names.optional(),
    models: names.optional(),
    judge: z.string().optional(),
    repeat: z.number().optional(),
    timeLimit: z.number().optional(),
    tokenLimit: z.number().optional(),
  }),
});

export type RecordingHeader = z.output<typeof headerSchema>;

const failure = z.looseObject({ code: z.string(), message: z.string(), stop: z.string().optional() }).optional();
const effect = { path: z.string(), key: z.string(), error: failure };
const parts = z.array(
  z.union([
    z.looseObject({ type: z.literal("text"), text: z.string() }),
    z.looseObject({ type: z.literal("image"), mediaType: z.string(), data: z.string() }),
  ]),
);
const record = z.record(z.string(), z.unknown());
const reply = z.looseObject({
  message: z.looseObject({
    role: z.literal("assistant"),
    text: z.string(),
    toolCalls: z.array(z.looseObject({ id: z.string(), name: z.string(), arguments: record })),
  }),
  finish: z.string(),
  usage: z.object({ input: z.number(), cachedInput: z.number(), output: z.number(), reasoning: z.number() }),
});
const message = z.union([
  z.looseObject({ role: z.enum(["system", "user"]), text: z.string() }),
  z.looseObject({ role: z.literal("tool"), content: parts }),
  reply.shape.message,
]);

/** Every line after the first. */
export const lineSchema = z.discriminatedUnion("type", [
  z.looseObject({
    type: z.literal("toolset"),
    hash: z.string(),
    tools: z.array(z.looseObject({ name: z.string(), description: z.string(), inputSchema: record })),
  }),
  z.looseObject({
    type: z.literal("trial"),
    id: z.string(),
    benchmark: z.string().optional(),
    task: z.string().optional(),
    /** A hash of what the task gave the agent. */
    input: z.string().optional(),
    status: z.string(),
    stop: z.string(),
    limit: z.number().optional(),
  }),
  z
    .looseObject({
      type: z.literal("model"),
      ...effect,
      call: z.number(),
      request: z.looseObject({ messages: z.array(message), after: z.number().optional() }),
      reply: reply.optional(),
      cost: z.number().nullable(),
    })
    .refine((line) => line.reply ?? line.error, "it has neither a reply nor an error"),
  z
    .looseObject({
      type: z.literal("tool"),
      ...effect,
      result: z.looseObject({ content: parts, isError: z.boolean() }).optional(),
    })
    .refine((line) => line.result ?? line.error, "it has neither a result nor an error"),
  z.looseObject({ type: z.literal("tools.list"), ...effect, toolset: z.string().optional() }),
  z.looseObject({ type: z.literal("lookup"), ...effect }),
  z.looseObject({ type: z.literal("prepare.end"), name: z.string(), variables: z.record(z.string(), z.string()) }),
  z.looseObject({ type: z.literal("end") }),
]);
