import { defineAgent, type AgentContext, type Message, type Strategy, type Turn } from "@alidade/core";

import {
  examplesOf,
  instructionOf,
  loopingConfig,
  openingOf,
  paragraphs,
  variablesOf,
  withQuestion,
  type LoopingConfig,
  type PromptedInput,
  type TemplateVariables,
} from "./common.js";
import { asEnvelope, asPlainChat, historyOf, readReact, replyRules } from "./react-protocol.js";

interface Additions {
  /** Joins the built-in prompt. */
  guidance?: string;
  /** Joins the variables of a user's template. */
  variables?: (turn: Turn) => TemplateVariables;
}

export interface ReactStrategy extends Strategy {
  read: NonNullable<Strategy["read"]>;
  /** What has been said since the question. */
  steps: (turn: Turn) => Message[];
}

/** Our prompt opens a conversation that only grows. A user's template is rendered each turn as the one user message. */
export async function reactStrategy(
  input: PromptedInput,
  context: AgentContext<LoopingConfig>,
  additions: Additions = {},
): Promise<ReactStrategy> {
  const { config, render, tools } = context;
  const toolbox = await tools();
  const variables = { TOOLS_DESCRIPTION: toolbox.description, ...variablesOf(input, context) };
  const toolList = toolbox.isEmpty ? "You have no tools." : `You can use these tools:\n\n${toolbox.description}`;
  const toolsPrompt = config.tools_prompt ? await render(config.tools_prompt, variables) : toolList;
  const budget = `Work in steps: think, call a tool and read its result. You have at most ${config.max_iterations} steps, and each reply of yours is one.`;
  // With a user's template this is never sent, and stands for the template's size.
  const system = paragraphs(
    instructionOf(context),
    toolsPrompt,
    budget,
    additions.guidance,
    replyRules(input),
    examplesOf(config),
  );
  const opening = openingOf(system, { ...input, history: input.history?.map(asEnvelope) });

  const stepsStart = (messages: readonly Message[]): number =>
    messages.findIndex((message) => message === opening.at(-1)) + 1;
  const steps = ({ messages }: Turn): Message[] => messages.slice(stepsStart(messages));
  const fromTemplate = async (source: string, turn: Turn): Promise<Message[]> => {
    const history = historyOf(steps(turn));
    const known = {
      TOOLS_PROMPT: toolsPrompt,
      ...variables,
      ...(history && { HISTORY: history }),
      ...additions.variables?.(turn),
    };
    const text = withQuestion(await render(source, known), source, input);
    const chat = turn.messages.slice(1, stepsStart(turn.messages) - 1);
    return [...chat, { role: "user", text: source.includes("HISTORY") ? text : paragraphs(text, history) }];
  };

  return {
    llm: config.llm,
    maxTurns: config.max_iterations,
    opening,
    tools: "prompted",
    steps,
    read: ({ text }, { index }) => readReact(text, index, input, toolbox),
    present: (turn) => (config.system_prompt ? fromTemplate(config.system_prompt, turn) : asPlainChat(turn.messages)),
  };
}

export const react = defineAgent({
  type: "react",
  aliases: ["ReAct"],
  description:
    "Thinks and acts in JSON replies, with the tools listed in its prompt, so that any chat model can use them.",
  config: loopingConfig(["react_prompt.j2"]),
  async run(input, context) {
    return context.loop(await reactStrategy(input, context));
  },
});
