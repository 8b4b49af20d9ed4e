import { defineWorkflow, ref, z } from "@alidade/core";
import type { JsonSchema } from "@alidade/dsl";
import { graph, input, memberCases, node } from "@alidade/dsl/graph";

import { membersSchema, ROSTER } from "./members.js";

const CONFIDENCES = ["high", "medium", "low"];

const routePrompt = (topK: number): string => `Decide which of these agents should handle a request. Do not answer it.

${ROSTER}
The request:
{{ question }}

Choose at most ${topK}, by exact name. For each, say how confident you are that it suits the request, and why. If none suits it, give an empty list.`;

function routeSchema(agents: string[]): JsonSchema {
  const properties = {
    name: { type: "string", enum: agents },
    confidence: { type: "string", enum: CONFIDENCES },
    reason: { type: "string" },
  };
  const choice = { type: "object", properties, required: ["name", "confidence"] };
  return { type: "object", properties: { agents: { type: "array", items: choice } }, required: ["agents"] };
}

/** The most confident first, in the model's own order within a level, and each agent once. */
function bestChoices(topK: number): string {
  const levels = CONFIDENCES.map((level) => `(route.agents | selectattr("confidence", "eq", "${level}") | list)`);
  return `{{ ((${levels.join(" + ")}) | unique(attribute="name", case_sensitive=true) | list)[:${topK}] }}`;
}

export const router = defineWorkflow({
  type: "router",
  aliases: ["Router"],
  description: "A model picks the agents that suit the question, and their answers are listed.",
  config: z.object({
    llm: ref("llm").describe("The model that picks."),
    agents: membersSchema.describe("The agents or workflows that it picks from."),
    top_k: z.number().int().positive().default(1).describe("The most agents to run."),
  }),
  lower({ llm, agents, top_k: topK }) {
    const name = input.from("choice.name");
    const chosen = node.map("chosen", {
      over: input.template(bestChoices(topK)),
      names: { item: "choice" },
      body: graph(
        [node.switch("assign", { on: name, cases: memberCases(agents, { final: true }) })],
        input.record({ name, confidence: input.from("choice.confidence"), response: input.from("assign") }),
      ),
    });
    return graph([
      node.apply("team", input.members(agents)),
      node.llm("route", { llm, prompt: input.template(routePrompt(topK)), schema: routeSchema(agents), repairs: 2 }),
      node.switch("dispatch", {
        on: input.template('{{ "routed" if route.agents else "no agent suits the question" }}'),
        cases: { routed: graph([chosen], input.record({ agents: input.from("chosen") })) },
      }),
    ]);
  },
});
