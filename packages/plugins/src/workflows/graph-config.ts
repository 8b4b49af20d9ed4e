import { ref, template, z } from "@alidade/core";
import type { JsonSchema } from "@alidade/dsl";

/** An edge, a constant, or a record or list of them. */
export type Wiring = string | number | boolean | Wiring[] | { [key: string]: Wiring };

export interface Body {
  steps?: Record<string, Step>;
  result?: Wiring;
}

/** The keys of every kind. Lowering reports those that do not belong, in the same pass as mistakes in the wiring. */
export interface Step extends Body {
  agent?: string;
  llm?: string;
  prompt?: string;
  input?: string;
  system?: string;
  output?: JsonSchema;
  output_format?: boolean;
  tool?: string;
  server?: string;
  arguments?: unknown;
  allow_error?: boolean;
  apply?: Wiring;
  text?: string;
  map?: string;
  as?: string;
  concurrency?: number;
  do?: Step;
  switch?: string;
  cases?: Record<string, Step>;
  default?: Step;
  loop?: number;
  until?: string;
  initial?: Wiring;
  must_finish?: boolean;
  after?: string[];
}

/** Jinja, or a pipeline that starts with a step's name. `pipeline()` would take that name for an unknown step. */
const edge = template();

const verbatim = z.unknown().meta({ "x-verbatim": true });

const innerWiring = z.lazy(() => wiring);
const wiring: z.ZodType<Wiring> = z.union([
  edge,
  z.number(),
  z.boolean(),
  z.array(innerWiring),
  z.record(z.string(), innerWiring),
]);

const result = wiring.describe("The value of these steps; that of the last one by default.");

const innerStep = z.lazy(() => step);

const steps = z
  .record(z.string(), innerStep)
  .describe("Steps by name. Each starts when those that it reads have ended.");

const step: z.ZodType<Step> = z
  .object({
    agent: ref("agent").describe("Asks this agent or workflow."),
    llm: ref("llm").describe("Asks this model once."),
    prompt: template().describe("What to ask, in Jinja; the question by default."),
    input: edge.describe("What to ask, as a pipeline."),
    system: template().describe("The system prompt of an `llm` step."),
    output: z.record(z.string(), z.unknown()).describe("A JSON Schema that the reply must meet."),
    output_format: z.boolean().describe("Whether it gets the task's output format; the answering step does."),

    tool: z.string().describe("Calls this tool of `server`."),
    server: ref("server").describe("The server that has the tool."),
    arguments: verbatim.describe("A record whose strings are Jinja, or a pipeline that gives one."),
    allow_error: z.boolean().describe("Take the tool's error as the step's value, instead of failing the trial."),

    apply: wiring.describe("A pipeline, or a record or list of them."),
    text: template().describe("Renders this Jinja."),

    map: edge.describe("Runs `steps` or `do` for each item of this list."),
    as: z.string().describe("What the item is called; `item` by default."),
    concurrency: z.number().int().positive().describe("The most items in flight; 8 by default."),
    do: innerStep.describe("The one step to run for each item."),

    switch: edge.describe("Runs the case that this value names."),
    cases: z.record(z.string(), innerStep).describe("A step, or `steps`, for each value."),
    default: innerStep.describe("What runs when no case matches."),

    loop: z.number().int().positive().describe("Runs `steps` at most this many times."),
    until: edge.describe("Ends the loop when it is true after a round."),
    initial: wiring.describe("`previous` in the first round."),
    must_finish: z.boolean().describe("Fail the trial when `until` never holds."),

    steps,
    result,
    after: z.array(z.string()).describe("Steps to wait for, though their values are not read."),
  })
  .partial()
  .catchall(verbatim);

export const graphConfig = z.object({ steps, result: result.optional() });
