import { defineWorkflow, ref, z } from "@alidade/core";
import { graph, input, node } from "@alidade/dsl/graph";

import { membersSchema } from "./members.js";

const AGGREGATE_PROMPT = `Several agents have each answered this question:
{{ question }}

{% for reply in replies %}
<reply agent="{{ reply.name }}">
{% if reply.instruction %}
Its role: {{ reply.instruction }}
{% endif %}
{{ reply.response }}
</reply>
{% endfor %}

Combine their replies into one answer to the question. Where they disagree, keep what is best supported.`;

export const parallelization = defineWorkflow({
  type: "parallelization",
  aliases: ["Parallelization"],
  description: "All agents answer at once, and an aggregator combines their answers.",
  config: z.object({
    agents: membersSchema.describe("The agents or workflows that each get the question."),
    aggregator: ref("agent").describe("The agent that writes the answer from theirs."),
  }),
  lower({ agents, aggregator }, context) {
    const idOf = (index: number): string => `branch_${index + 1}`;
    const replies = agents.map((name, index) =>
      input.record({
        name: input.constant(name),
        instruction: input.constant(context.member(name).instruction),
        response: input.from(idOf(index)),
      }),
    );
    return graph([
      ...agents.map((agent, index) => node.agent(idOf(index), { agent, location: context.locate(["agents", index]) })),
      node.apply("replies", input.list(replies)),
      node.agent("aggregate", {
        agent: aggregator,
        prompt: input.template(AGGREGATE_PROMPT),
        final: true,
        location: context.locate(["aggregator"]),
      }),
    ]);
  },
});
