import { defineLlm, z } from "@alidade/core";

import { type ConfigOf, httpKeys, modelName, samplingKeys } from "../config.js";
import { needsOf, type Service } from "../endpoint.js";
import { geminiParameters, reviewSchemas } from "../schemas/tools.js";

const GOOGLE: Service = {
  name: "Gemini",
  defaultUrl: "https://generativelanguage.googleapis.com",
  urlVariables: ["GOOGLE_GEMINI_BASE_URL"],
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  hosts: /^generativelanguage\.googleapis\.com$/,
};

const keys = {
  ...httpKeys,
  ...samplingKeys,
  model_name: modelName("gemini-2.5-flash"),
  thinking_budget_tokens: z.int().min(-1).optional().describe("The most tokens to think with: 0 for none, -1 for any."),
};

export type GoogleConfig = ConfigOf<typeof keys>;

export const google = defineLlm({
  type: "google",
  aliases: ["gemini", "GeminiModel"],
  description: "Google's Gemini API.",
  config: z.strictObject(keys),
  identify: ({ model_name, context_window }) => ({
    provider: "google",
    model: model_name.replace(/^models\//, ""),
    contextWindow: context_window,
  }),
  needs: (config, env) => needsOf(GOOGLE, config, env),
  reviewTools: (tools) => reviewSchemas(tools, geminiParameters, { most: 512, of: "Gemini" }),
  async create(config, context) {
    const { createGoogleModel } = await import("./model.js");
    return createGoogleModel(GOOGLE, config, context);
  },
});
