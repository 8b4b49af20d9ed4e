import { secret, z } from "@alidade/core";

const SECONDS_PER_DAY = 86_400;

/** The keys of every model. The runtime itself reads the last two. */
export const limitKeys = {
  timeout: z.number().positive().max(SECONDS_PER_DAY).default(600).describe("Seconds to wait for one whole reply."),
  max_retries: z
    .int()
    .nonnegative()
    .default(5)
    .describe("How often to try again after an outage or a rate limit. 0 means never."),
  max_concurrency: z.int().positive().optional().describe("The most requests to have under way at once."),
};

/** The keys of every model that is reached over HTTP. */
export const httpKeys = {
  model_name: z.string().min(1).describe("The model, as the provider names it."),
  base_url: z.string().optional().describe("Where to send requests, in place of the provider's own endpoint."),
  api_key: secret().optional().describe("The key, in place of the provider's variable."),
  headers: z.record(z.string(), z.string()).optional().describe("Further HTTP headers for every request."),
  ...limitKeys,
  stream: z.boolean().optional().describe("Streams every reply, for a gateway that drops a connection that is silent."),
  temperature: z.number().nonnegative().optional().describe("Sampling temperature. Sent only when set."),
  top_p: z.number().min(0).max(1).optional().describe("Nucleus sampling. Sent only when set."),
  max_completion_tokens: z.int().positive().optional().describe("The most tokens in one reply, reasoning included."),
  reasoning_effort: z.string().optional().describe("How hard the model thinks, such as `low`, `medium` or `high`."),
  context_window: z.int().positive().optional().describe("The model's context size in tokens, for compaction."),
  vision: z
    .boolean()
    .optional()
    .describe("`false` replaces images with a placeholder. When unset, only images that the model refuses are."),
  extra_body: z.record(z.string(), z.unknown()).optional().describe("Further fields for every request body."),
};

export const samplingKeys = {
  frequency_penalty: z.number().optional().describe("Penalises frequent tokens. Sent only when set."),
  presence_penalty: z.number().optional().describe("Penalises tokens already used. Sent only when set."),
  seed: z.int().optional().describe("Asks for repeatable sampling. Sent only when set."),
};

export type ConfigOf<Keys extends z.ZodRawShape> = z.infer<z.ZodObject<Keys>>;
export type HttpConfig = ConfigOf<typeof httpKeys>;

export function modelName(byDefault: string | undefined): z.ZodType<string> {
  const name = httpKeys.model_name;
  return byDefault === undefined ? name : name.default(byDefault).describe(name.description ?? "");
}
