import * as z from "zod";

import { ref } from "@alidade/dsl/spec";

import type { RuntimeOptions } from "../container.js";
import type { RunEvent } from "../journal/events.js";
import type { ServerDefinition } from "../mcp/server-definition.js";
import type { ModelRequest } from "../model/messages.js";
import { defineAgent, definePlugin, type Plugin } from "../plugin/plugin.js";
import { Registry } from "../plugin/registry.js";
import type { RunOptions, RunResult } from "../runner/options.js";
import { createRuntime } from "../runtime.js";
import { type Script, scriptedLlm, scriptedModel } from "./scripted-model.js";

/** A spec in memory. It always declares the llm `model`, and the agents `first` and `second`, which ask that llm. */
export interface TestBed extends Pick<RuntimeOptions, "plugins" | "cwd" | "env"> {
  /** The agent or workflow to run. By default, one that calls tools until `model` answers. */
  agent?: { type: string; config?: Record<string, unknown> | undefined } | undefined;
  /** The replies of `model`. By default it repeats the question. */
  script?: Script | undefined;
  /** Servers that configs and tasks may name. The default agent, `first` and `second` have them all. */
  servers?: readonly ServerDefinition[] | undefined;
  /** Further documents of the spec. */
  documents?: readonly unknown[] | undefined;
}

export interface TestRun extends RunResult {
  events: RunEvent[];
  /** What `model` was asked. */
  requests: ModelRequest[];
}

/** Runs tasks, written as in a task file, through a real runtime that keeps nothing. `model` is also the judge. */
export async function testRun(bed: TestBed, tasks: readonly object[], options: RunOptions = {}): Promise<TestRun> {
  const events: RunEvent[] = [];
  const requests: ModelRequest[] = [];
  const plugins = [...(bed.plugins ?? []), fixtures(bed, requests)];
  const runtime = createRuntime({
    plugins,
    cwd: bed.cwd,
    env: bed.env,
    store: ":memory:",
    // Back-off between retries takes no time.
    configure: (container) => container.onActivation("clock", (_, clock) => ({ ...clock, sleep: async () => {} })),
  });
  try {
    const program = await runtime.load({ documents: documentsOf(bed, new Registry(plugins), tasks) });
    const onEvent = (event: RunEvent): void => {
      events.push(event);
      options.onEvent?.(event);
    };
    return { ...(await runtime.run(program, { judge: "model", ...options, onEvent })), events, requests };
  } finally {
    await runtime.close();
  }
}

const FIXTURE_TYPE = "testing";
const FIXTURE_TURNS = 10;

function fixtures({ script = (_, { question }) => question, servers = [] }: TestBed, requests: ModelRequest[]): Plugin {
  const model = scriptedModel(script);
  const agent = defineAgent({
    type: FIXTURE_TYPE,
    config: z.object({ llm: ref("llm") }),
    run: ({ prompt }, { config, loop }) =>
      loop({ llm: config.llm, maxTurns: FIXTURE_TURNS, opening: [{ role: "user", text: prompt }] }),
  });
  return definePlugin({
    name: "@alidade/core/testing",
    agents: [agent],
    servers,
    llms: [
      {
        ...scriptedLlm(FIXTURE_TYPE, script),
        create: () => ({
          generate(request, options) {
            requests.push({ ...request, messages: [...request.messages] });
            return model.generate(request, options);
          },
        }),
      },
    ],
  });
}

function documentsOf(bed: TestBed, registry: Registry, tasks: readonly object[]): unknown[] {
  const plain = {
    type: FIXTURE_TYPE,
    config: { llm: "model", servers: (bed.servers ?? []).map(({ name }) => ({ name })) },
  };
  const { type, config = {} } = bed.agent ?? plain;
  const workflow = registry.find("workflows", type);
  return [
    { kind: "llm", spec: { name: "model", type: FIXTURE_TYPE } },
    { kind: "agent", spec: { name: "first", ...plain } },
    { kind: "agent", spec: { name: "second", ...plain } },
    { kind: workflow ? (workflow.declaredAs ?? "workflow") : "agent", spec: { name: "subject", type, config } },
    { kind: "benchmark", spec: { agent: "subject", tasks } },
    ...(bed.documents ?? []),
  ];
}
