import {
  AlidadeError,
  isAlidadeError,
  type Model,
  type ModelCallOptions,
  type ModelReply,
  type ModelRequest,
} from "@alidade/core";

import type { HttpConfig } from "../config.js";
import type { Endpoint } from "../endpoint.js";
import { classify } from "./failures.js";
import { RefusedExtras } from "./refused-extras.js";

/** Gives a provider's bare translation a time limit and our errors. */
export function httpModel(translate: Model["generate"], endpoint: Endpoint, config: HttpConfig): Model {
  const extras = new RefusedExtras(config.vision);

  async function send(request: ModelRequest, { signal, onText }: ModelCallOptions): Promise<ModelReply> {
    signal.throwIfAborted();
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const timer = setTimeout(abort, config.timeout * 1000);
    signal.addEventListener("abort", abort);
    try {
      return await translate(request, { signal: controller.signal, onText });
    } catch (error) {
      signal.throwIfAborted();
      if (controller.signal.aborted) {
        const message = `${config.model_name} gave no whole reply within the llm's \`timeout\` of ${config.timeout} s. Raise it if the model needs longer.`;
        throw new AlidadeError("timeout", message, { retryable: true });
      }
      abort();
      throw isAlidadeError(error) ? error : classify(error, endpoint, config.model_name);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  }

  return {
    async generate(request, options) {
      for (;;) {
        const trimmed = extras.omitFrom(request);
        try {
          return await send(trimmed, options);
        } catch (error) {
          if (!extras.learnFrom(error, trimmed)) throw error;
        }
      }
    },
  };
}
