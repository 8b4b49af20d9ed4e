import { defineAgent, type AgentContext, type Message } from "@alidade/core";

import {
  examplesOf,
  instructionOf,
  loopingConfig,
  openingOf,
  paragraphs,
  stepsLeft,
  today,
  variablesOf,
  withQuestion,
  type LoopingConfig,
  type PromptedInput,
} from "./common.js";

export const FUNCTION_CALL_PROMPTS = [
  "function_call_prompt.j2",
  "function_call_prompt_primitives.j2",
  "function_call_prompt_scheduler.j2",
];

export function nativeGuidance({ max_iterations }: LoopingConfig): string {
  return `Use the tools you are given to find what you need. You have at most ${max_iterations} steps, and each reply of yours is one. A reply without a tool call is your final answer.`;
}

/** A user's template is the first user message. Ours is a system message, to which `guidance` is added. */
export async function nativeOpening(
  input: PromptedInput,
  context: AgentContext<LoopingConfig>,
  guidance?: string,
): Promise<Message[]> {
  const { config, render } = context;
  if (!config.system_prompt) {
    return openingOf(paragraphs(instructionOf(context), nativeGuidance(config), guidance, examplesOf(config)), input);
  }
  const prompt = await render(config.system_prompt, {
    FORMATTED_DATE: await today(context),
    ...variablesOf(input, context),
  });
  return openingOf("", { ...input, prompt: withQuestion(prompt, config.system_prompt, input) });
}

export const functionCall = defineAgent({
  type: "function-call",
  aliases: ["function_call", "fc", "FunctionCall"],
  description: "Calls tools through the provider's own tool calling. The first reply without a call is the answer.",
  config: loopingConfig(FUNCTION_CALL_PROMPTS),
  async run(input, context) {
    const { config, loop } = context;
    return loop({
      llm: config.llm,
      maxTurns: config.max_iterations,
      opening: await nativeOpening(input, context),
      beforeTurn: ({ index, remaining }) => (config.system_prompt && index > 0 ? stepsLeft(remaining) : undefined),
    });
  },
});
