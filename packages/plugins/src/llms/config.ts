import { z } from "@alidade/core";

/** The keys that the runtime reads itself. */
export const runtimeKeys = {
  max_retries: z
    .int()
    .nonnegative()
    .default(5)
    .describe("How often to try again after an outage or a rate limit. 0 means never."),
  max_concurrency: z.int().positive().optional().describe("The most requests to have under way at once."),
};
