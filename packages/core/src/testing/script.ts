import { pipeline, template } from "@alidade/dsl/spec";
import * as z from "zod";

const call = {
  call: z
    .string()
    .describe("The tool to call: `server__tool`, or its bare name where only one server has a tool of that name."),
  arguments: z.record(z.string(), z.unknown()).optional().describe("The call's arguments."),
  arguments_template: template()
    .optional()
    .describe("A Jinja template that gives further arguments as a JSON object, for values from earlier results."),
};

const count = z.int().nonnegative().optional();

export const scriptedTurn = z
  .strictObject({
    ...call,
    call: call.call.optional(),
    calls: z.array(z.strictObject(call)).optional().describe("Several calls in one turn."),
    text: z.string().optional().describe("The reply, as it stands."),
    template: template().optional().describe("The reply, as a Jinja template over the question and the tool results."),
    pipeline: pipeline().optional().describe("The reply, as a pipeline over the latest tool result."),
    reasoning: z.string().optional().describe("Reasoning to show in the transcript."),
    finish: z.enum(["stop", "length", "refusal", "pause", "malformed-call"]).optional().describe("Why the reply ends."),
    usage: z
      .strictObject({ input: count, cachedInput: count, output: count, reasoning: count })
      .optional()
      .describe("Token counts to report. By default they are estimated from the text."),
    delay: z.number().nonnegative().optional().describe("Seconds to wait before replying."),
    error: z
      .enum(["rate-limited", "unavailable", "bad-key", "context-limit", "bad-request"])
      .optional()
      .describe("Fails as a provider would."),
    error_times: z.int().positive().optional().describe("Fails only this many times, and then replies."),
  })
  .refine((turn) => [turn.text, turn.template, turn.pipeline].filter((each) => each !== undefined).length <= 1, {
    error: "A turn takes only one of `text`, `template` and `pipeline`.",
  })
  .refine((turn) => turn.call !== undefined || (turn.arguments ?? turn.arguments_template) === undefined, {
    error: "Arguments need a `call` that names the tool.",
  });

export const scriptedRule = z.strictObject({
  match: z.string().optional().describe("Text that the question must contain. Without it, any question matches."),
  system: z.string().optional().describe("Text that the system prompt must contain, to tell agents apart."),
  turns: z.array(scriptedTurn).min(1).describe("The replies, in order."),
  repeat: z.boolean().optional().describe("Gives the last turn again for as long as the model is asked."),
});

export type ScriptedTurn = z.infer<typeof scriptedTurn>;
export type ScriptedRule = z.infer<typeof scriptedRule>;
