import { defineAgent, z } from "@alidade/core";

import { loopingConfig, stepsLeft, today } from "./common.js";
import { FUNCTION_CALL_PROMPTS, nativeOpening } from "./function-call.js";
import { scheduleSchema, widthAdvice } from "./width-schedule.js";

const GO_WIDE =
  "Make several tool calls in one step when they do not depend on each other: try different queries and sources side by side, and check them against each other. When you are told how many calls to make in a step, keep to that.";

export const wide = defineAgent({
  type: "wide",
  aliases: [
    "function_call_wide_research",
    "function-call-wide-research",
    "fc_wide_research",
    "FunctionCallWideResearch",
    "function_call_wide_research_claude",
    "FunctionCallWideResearchClaude",
  ],
  description: "Wide & Deep: asks for several tool calls in each turn, on a schedule. Read-only calls run at once.",
  config: loopingConfig(FUNCTION_CALL_PROMPTS).extend({
    scheduler_mode: scheduleSchema
      .optional()
      .describe(
        "How many calls to ask for: `constant`, `descending`, `ascending`, `automatic`, `{dynamic: text}`, or a map such as `{25: 3, 100: 1}` from the turn at which a stage ends to its width.",
      ),
    width: z.number().int().positive().default(3).describe("The greatest width of a named schedule."),
  }),
  async run(input, context) {
    const { config, loop } = context;
    return loop({
      llm: config.llm,
      maxTurns: config.max_iterations,
      opening: await nativeOpening(input, context, `${GO_WIDE}\n\nToday's date is ${await today(context)}.`),
      beforeTurn({ index, remaining, mustAnswer }) {
        if (mustAnswer) return undefined;
        const advice = widthAdvice(config, index);
        if (advice) return `${stepsLeft(remaining)} ${advice}`;
        return index > 0 ? stepsLeft(remaining) : undefined;
      },
    });
  },
});
