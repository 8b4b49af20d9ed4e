import { AlidadeError, type Model } from "@alidade/core";

/** Ends a request at the llm's `timeout`, and hangs up on one that failed. */
export function withTimeLimit(model: Model, { model_name, timeout }: { model_name: string; timeout: number }): Model {
  return {
    async generate(request, { signal, onText }) {
      signal.throwIfAborted();
      const controller = new AbortController();
      const abort = (): void => controller.abort();
      const timer = setTimeout(abort, timeout * 1000);
      signal.addEventListener("abort", abort);
      try {
        return await model.generate(request, { signal: controller.signal, onText });
      } catch (error) {
        signal.throwIfAborted();
        if (controller.signal.aborted) {
          const message = `${model_name} gave no whole reply within the llm's \`timeout\` of ${timeout} s. Raise it if the model needs longer.`;
          throw new AlidadeError("timeout", message, { retryable: true });
        }
        abort();
        throw error;
      } finally {
        clearTimeout(timer);
        signal.removeEventListener("abort", abort);
      }
    },
  };
}
