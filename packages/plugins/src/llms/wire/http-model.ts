import type { Model } from "@alidade/core";

import type { HttpConfig } from "../config.js";
import type { Endpoint } from "../endpoint.js";
import { classify } from "./failures.js";
import { RefusedExtras } from "./refused-extras.js";
import { withTimeLimit } from "./time-limit.js";

function unwatched(): void {}

/** Gives a provider's bare translation our errors and a time limit. */
export function httpModel(translate: Model["generate"], endpoint: Endpoint, config: HttpConfig): Model {
  const extras = new RefusedExtras(config.vision);
  const generate: Model["generate"] = async (request, options) => {
    for (;;) {
      const trimmed = extras.omitFrom(request);
      try {
        return await translate(trimmed, config.stream ? { ...options, onText: options.onText ?? unwatched } : options);
      } catch (cause) {
        const error = classify(cause, endpoint, config.model_name);
        if (!extras.learnFrom(error, trimmed)) throw error;
      }
    }
  };
  return withTimeLimit({ generate }, config);
}
