import { fileURLToPath } from "node:url";

import { createRuntime, type TrialResult } from "@alidade/core";
import type { ScriptedTurn } from "@alidade/core/testing";
import { builtins } from "@alidade/plugins";

const EXAMPLES = fileURLToPath(new URL("../examples/agents/", import.meta.url));

export interface DepotTrial {
  type: string;
  config?: Record<string, unknown>;
  turns: ScriptedTurn[];
  task: string;
  env?: Record<string, string>;
  documents?: unknown[];
}

/** One trial of a scripted agent over the examples' tool server. It must pass, so that a figure stands for finished work. */
export async function runDepotTrial({
  type,
  config,
  turns,
  task,
  env = {},
  documents = [],
}: DepotTrial): Promise<{ trial: TrialResult; inputTokens: Record<string, number> }> {
  const runtime = createRuntime({ plugins: [builtins], store: ":memory:", cwd: EXAMPLES, env });
  try {
    const program = await runtime.load({
      file: `${EXAMPLES}bench.yaml`,
      documents: [
        { kind: "plugins", spec: { use: ["./depots.mjs"] } },
        { kind: "llm", spec: { name: "model", type: "scripted", config: { rules: [{ turns }] } } },
        {
          kind: "agent",
          spec: {
            name: "clerk",
            type,
            config: { llm: "model", servers: [{ name: "depots" }], max_iterations: 10, ...config },
          },
        },
        { kind: "benchmark", spec: { agent: "clerk", tasks: [`tasks/${task}.json`] } },
        ...documents,
      ],
    });
    const inputTokens: Record<string, number> = {};
    const { trials } = await runtime.run(program, {
      onEvent(event) {
        if (event.type === "model")
          inputTokens[event.llm] = (inputTokens[event.llm] ?? 0) + (event.reply?.usage.input ?? 0);
      },
    });
    const [trial] = trials;
    if (trial?.status !== "passed") throw new Error(`The trial did not pass: ${JSON.stringify(trial)}`);
    return { trial, inputTokens };
  } finally {
    await runtime.close();
  }
}
