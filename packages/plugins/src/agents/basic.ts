import { defineAgent } from "@alidade/core";

import { commonConfig, instructionOf, maxIterations, openingOf } from "./common.js";

export const basic = defineAgent({
  type: "basic",
  aliases: ["BasicAgent"],
  description: "One model call, whose text is the answer.",
  config: commonConfig(["system_prompt.j2"]).extend({
    max_iterations: maxIterations(5).describe("The most model turns, when `use_llm_tool_api` gives it tools."),
  }),
  async run(input, context) {
    const { config, settings, render, loop } = context;
    const system = config.system_prompt
      ? await render(config.system_prompt, { INSTRUCTION: settings.instruction, ...config.template_vars })
      : instructionOf(context);
    const usesTools = ![false, "no", ""].includes(config.use_llm_tool_api) || settings.agent_tools.length > 0;
    return loop({
      llm: config.llm,
      opening: openingOf(system, input),
      maxTurns: usesTools ? config.max_iterations : 1,
      tools: usesTools ? "native" : "none",
      read: ({ text }) => ({ answer: text }),
    });
  },
});
