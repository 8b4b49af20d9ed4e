import { createRuntime } from "@alidade/core";
import { builtins } from "@alidade/plugins";
import { onTestFinished } from "vitest";

/** A runtime with the built-in plugin and `plugins`, which sees no variable but `env` and closes when the test ends. */
export function openRuntime({ plugins = [], env = {}, clock, ...options }) {
  const configure = clock && ((container) => container.rebind("clock").toConstantValue(clock));
  const runtime = createRuntime({ plugins: [builtins, ...plugins], env, configure, ...options });
  onTestFinished(() => runtime.close());
  return runtime;
}

/** Back-off takes no time on it. */
export const instantClock = (now = Date.now) => ({ now, sleep: async () => {} });
