// `npm run typecheck` checks this file. Nothing runs it.
import {
  createRuntime,
  defineAgent,
  defineCleanup,
  defineFunction,
  defineLlm,
  defineMemory,
  defineOp,
  definePlugin,
  definePrepare,
  defineServer,
  defineTool,
  defineWorkflow,
  ref,
  type RunEvent,
  z,
} from "@alidade/core";
import { contractTests, memoryServer, scriptedModel } from "@alidade/core/testing";
import type { Value } from "@alidade/dsl";
import { graph, node } from "@alidade/dsl/graph";
import { expectTypeOf } from "vitest";

const schema = z.object({ llm: ref("llm"), rounds: z.number().default(2), note: z.string().optional() });

/** A key with a default is always there. */
interface Config {
  llm: string;
  rounds: number;
  note?: string | undefined;
}

const agent = defineAgent({
  type: "agent",
  config: schema,
  async run({ prompt }, { config, generate, span }) {
    expectTypeOf(config).toEqualTypeOf<Config>();
    expectTypeOf(await span("part", (child) => Promise.resolve(child.config))).toEqualTypeOf<Config>();
    return { text: (await generate(config.llm, { prompt })).text };
  },
});

defineAgent({
  type: "no-config",
  // @ts-expect-error An answer is `{ text }`.
  run(_, { config }) {
    expectTypeOf(config).toBeUnknown();
    return Promise.resolve("text");
  },
});

const llm = defineLlm({
  type: "llm",
  config: schema,
  identify(config) {
    expectTypeOf(config).toEqualTypeOf<Config>();
    return { provider: "mine", model: config.llm };
  },
  create(config) {
    expectTypeOf(config).toEqualTypeOf<Config>();
    return scriptedModel([]);
  },
});

// @ts-expect-error A model has `generate`.
defineLlm({ type: "empty", create: () => ({}) });

const workflow = defineWorkflow({
  type: "workflow",
  config: schema,
  lower(config) {
    expectTypeOf(config).toEqualTypeOf<Config>();
    return graph([node.agent("only", { agent: config.llm })]);
  },
});

// @ts-expect-error A workflow lowers to a graph; it does not run.
defineWorkflow({ type: "runs", lower: () => graph([]), run() {} });

const memory = defineMemory({
  type: "memory",
  config: schema,
  create(config) {
    expectTypeOf(config).toEqualTypeOf<Config>();
    return { recall: () => Promise.resolve([]), remember: () => Promise.resolve(), close: () => Promise.resolve() };
  },
});

// @ts-expect-error A store also remembers and closes.
defineMemory({ type: "partial", create: () => ({ recall: () => Promise.resolve([]) }) });

const tool = defineTool({
  name: "tool",
  description: "A tool.",
  input: schema,
  run(input) {
    expectTypeOf(input).toEqualTypeOf<Config>();
    return input.llm;
  },
});

// @ts-expect-error A result is text or a `ToolResult`.
defineTool({ name: "number", description: "A tool.", run: () => 1 });

const servers = [
  defineServer({ name: "local", tools: [tool] }),
  defineServer({ name: "preset", launch: { transport: "stdio", command: "server" } }),
  memoryServer("memory", [tool]),
];

// @ts-expect-error A server has `tools` or `launch`.
defineServer({ name: "neither" });

const step = defineFunction({
  name: "step",
  run(value, ...args) {
    expectTypeOf(value).toEqualTypeOf<Value>();
    expectTypeOf(args).toEqualTypeOf<Value[]>();
    return value;
  },
});

// @ts-expect-error A function is pure, so it cannot wait.
defineFunction({ name: "waits", run: (value) => Promise.resolve(value) });

const op = defineOp({
  name: "op",
  expected: z.array(z.string()),
  args: schema,
  needs(args) {
    expectTypeOf(args).toEqualTypeOf<Config>();
    return {};
  },
  run(actual, { expected, args }) {
    expectTypeOf(actual).toEqualTypeOf<Value>();
    expectTypeOf(expected).toEqualTypeOf<string[]>();
    expectTypeOf(args).toEqualTypeOf<Config>();
    return { passed: true };
  },
});

// @ts-expect-error A verdict is `{ passed }`.
defineOp({ name: "bare", run: () => true });

const prepare = definePrepare({
  name: "prepare",
  args: schema,
  async run(args, { undoWith }) {
    expectTypeOf(args).toEqualTypeOf<Config>();
    await undoWith("cleanup", {});
    return { variables: { NAME: args.llm } };
  },
});

definePrepare({ name: "returns-nothing", run: (_, { undoWith }) => undoWith("cleanup", {}) });

// @ts-expect-error Variables are text.
definePrepare({ name: "number", run: () => Promise.resolve({ variables: { PORT: 1 } }) });

const cleanup = defineCleanup({
  name: "cleanup",
  args: schema,
  run(args, { trigger }) {
    expectTypeOf(args).toEqualTypeOf<Config>();
    expectTypeOf(trigger?.tool).toEqualTypeOf<string | undefined>();
    return Promise.resolve("Done.");
  },
});

defineCleanup({ name: "returns-nothing", run: () => Promise.resolve() });

// @ts-expect-error It returns a sentence, or nothing.
defineCleanup({ name: "number", run: () => Promise.resolve(1) });

const plugin = definePlugin({
  name: "every-kind",
  agents: [agent],
  llms: [llm],
  workflows: [workflow],
  memories: [memory],
  servers,
  functions: [step],
  ops: [op],
  prepares: [prepare],
  cleanups: [cleanup],
});

// @ts-expect-error An op is not an agent.
definePlugin({ name: "mixed", agents: [op] });

// @ts-expect-error An op's sample lists values that pass and fail.
contractTests(plugin, { ops: { op: {} } });

const runtime = createRuntime({
  plugins: [plugin],
  configure(container) {
    container.onActivation("clock", (_, clock) => ({ ...clock, now: () => 0 }));
    // @ts-expect-error A replacement has the service's type.
    container.rebind("clock").toConstantValue({});
  },
});
for await (const event of runtime.stream([])) expectTypeOf(event).toEqualTypeOf<RunEvent>();
