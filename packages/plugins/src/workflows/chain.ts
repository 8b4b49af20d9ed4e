import { defineWorkflow, z } from "@alidade/core";
import { graph, input, node } from "@alidade/dsl/graph";

import { membersSchema } from "./members.js";

export const chain = defineWorkflow({
  type: "chain",
  aliases: ["Chain"],
  description: "Each agent's answer is the next one's question.",
  config: z.object({ agents: membersSchema.describe("The agents or workflows, in order.") }),
  lower: ({ agents }, context) =>
    graph(
      agents.map((agent, index) =>
        node.agent(`link_${index + 1}`, {
          agent,
          prompt: input.from(index === 0 ? "question" : `link_${index}`),
          final: index === agents.length - 1,
          location: context.locate(["agents", index]),
        }),
      ),
    ),
});
