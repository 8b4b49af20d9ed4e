import { answerOf, defineAgent, template, type AgentInput, type Step } from "@alidade/core";

import { examplesOf, instructionOf, loopingConfig, openingOf, paragraphs } from "./common.js";
import { nativeGuidance } from "./function-call.js";
import { writtenCall } from "./written-call.js";

const MESSAGE_END = /<\|(?:end|call|return)\|>/;
const NO_FINAL = "That reply had no final answer and no tool call. Give one or the other.";

/** A server without a Harmony parser passes the channels through as text. */
function readChannels(text: string, turn: number, input: AgentInput): Step {
  if (!text.includes("<|message|>")) return { answer: answerOf(text, input) };
  for (const piece of text.split(MESSAGE_END)) {
    const [header = "", body = ""] = piece.split("<|message|>");
    const name = /to=functions\.([\w.-]+)/.exec(header)?.[1];
    if (name) {
      const call = writtenCall(`harmony_${turn + 1}`, name, body);
      return { calls: [call], message: { role: "assistant", text: "", toolCalls: [call] } };
    }
    if (header.includes("<|channel|>final") && body.trim()) return { answer: answerOf(body.trim(), input) };
  }
  return { feedback: NO_FINAL };
}

export const harmonyReact = defineAgent({
  type: "harmony_react",
  aliases: ["HarmonyReAct"],
  description:
    "For gpt-oss models: native tool calls on a chat endpoint, reading Harmony channels if the server leaves them in the text.",
  config: loopingConfig([]).extend({
    system_prompt: template(["react_prompt.j2"]).optional().describe("Ignored by this agent, as in MCP-Universe."),
  }),
  run(input, context) {
    const { config, loop } = context;
    return loop({
      llm: config.llm,
      maxTurns: config.max_iterations,
      opening: openingOf(paragraphs(instructionOf(context), nativeGuidance(config), examplesOf(config)), input),
      read: ({ text }, { index }) => readChannels(text, index, input),
    });
  },
});
