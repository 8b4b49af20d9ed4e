import { ref, template, z, type AgentContext, type AgentInput, type Message } from "@alidade/core";

const NO_EFFECT = "Accepted so that MCP-Universe's specs load; it has no effect.";

/** The keys of every built-in agent. `shippedPrompts` are the MCP-Universe templates that our own prompt stands for. */
export function commonConfig(shippedPrompts: readonly string[]) {
  return z.object({
    llm: ref("llm").describe("The model that it asks."),
    system_prompt: template(shippedPrompts)
      .optional()
      .describe("A Jinja template, inline or a `.j2` file, in place of the built-in prompt."),
    tools_prompt: template(["tools_prompt.j2"])
      .optional()
      .describe("A Jinja template around `TOOLS_DESCRIPTION`; its text becomes `TOOLS_PROMPT`."),
    template_vars: z
      .record(z.string(), z.unknown())
      .default({})
      .describe("Further variables for the templates. They override the built-in ones."),
    use_llm_tool_api: z
      .union([z.string(), z.boolean()])
      .default("no")
      .describe("Anything but `no` lets a `basic` agent call tools. Other agents always can."),
    mcp_gateway_url: z.string().optional().describe(NO_EFFECT),
    resources: z.array(z.unknown()).optional().describe(NO_EFFECT),
    name: z.string().optional().describe(NO_EFFECT),
    wrapper: z.unknown().optional().describe("It has no effect: a `kind: wrapper` document applies to every agent."),
  });
}

export function maxIterations(byDefault: number): z.ZodDefault<z.ZodNumber> {
  return z
    .number()
    .int()
    .positive()
    .default(byDefault)
    .describe("The most model turns, the one that answers included.");
}

export function loopingConfig(shippedPrompts: readonly string[]) {
  return commonConfig(shippedPrompts).extend({
    max_iterations: maxIterations(5),
    context_examples: z.string().default("").describe("Worked examples to show the model."),
  });
}

export type CommonConfig = z.output<ReturnType<typeof commonConfig>>;
export type LoopingConfig = z.output<ReturnType<typeof loopingConfig>>;
export type PromptedInput = AgentInput & { prompt: string };
export type TemplateVariables = Record<string, unknown>;

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function instructionOf({ config, settings }: AgentContext<CommonConfig>): string {
  const { INSTRUCTION } = config.template_vars;
  return typeof INSTRUCTION === "string" ? INSTRUCTION : settings.instruction;
}

export function examplesOf({ context_examples }: LoopingConfig): string {
  return context_examples && `Examples:\n${context_examples}`;
}

/** The system message comes first and holds nothing of the task, so that every trial shares a cached prefix. */
export function openingOf(system: string, { history = [], prompt }: PromptedInput): Message[] {
  const question: Message = { role: "user", text: prompt };
  return system ? [{ role: "system", text: system }, ...history, question] : [...history, question];
}

/** What every looping agent gives a user's template. */
export function variablesOf(
  input: PromptedInput,
  { config, settings }: AgentContext<LoopingConfig>,
): TemplateVariables {
  return {
    INSTRUCTION: settings.instruction,
    QUESTION: input.prompt,
    MAX_STEPS: config.max_iterations,
    ...(config.context_examples && { CONTEXT_EXAMPLES: config.context_examples }),
    ...config.template_vars,
  };
}

export async function today({ now }: Pick<AgentContext, "now">): Promise<string> {
  return (await now()).toISOString().slice(0, "YYYY-MM-DD".length);
}

export function stepsLeft(remaining: number): string {
  return `You have ${remaining} ${remaining === 1 ? "step" : "steps"} left.`;
}

/** A template that never uses `QUESTION` would hide the task from the model. */
export function withQuestion(rendered: string, source: string, { prompt }: PromptedInput): string {
  return source.includes("QUESTION") ? rendered : paragraphs(rendered, prompt);
}
