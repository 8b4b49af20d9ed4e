import { defineWorkflow, ref, z } from "@alidade/core";
import { graph, input, node } from "@alidade/dsl/graph";

const RATINGS = ["POOR", "FAIR", "GOOD", "EXCELLENT"] as const;

const REVIEW_SCHEMA = {
  type: "object",
  properties: {
    rating: { type: "string", enum: [...RATINGS] },
    needs_improvement: { type: "boolean" },
    feedback: { type: "string" },
    focus_areas: { type: "array", items: { type: "string" } },
  },
  required: ["rating", "needs_improvement"],
};

const DRAFT_PROMPT = `{{ question }}{% if previous +%}

An earlier answer:
<answer>
{{ previous.draft }}
</answer>

A reviewer rated it {{ previous.review.rating }}. {{ previous.review.feedback }}
{% for area in previous.review.focus_areas or [] %}
- {{ area }}
{% endfor %}

Write a better answer that keeps what was right. Give the whole answer, with no remarks on what you changed.{% endif %}`;

const REVIEW_PROMPT = `Review an answer to this request. Do not write an answer of your own.
<request>
{{ question }}
</request>

<answer>
{{ draft }}
</answer>

Rate it POOR if it is wrong, FAIR if it has real gaps, GOOD if its flaws are small, or EXCELLENT if you would change nothing. Say whether it needs improvement, give feedback that its author can act on, and list the areas to focus on.`;

const RANKS = JSON.stringify(Object.fromEntries(RATINGS.map((rating, rank) => [rating, rank])));

export const evaluatorOptimizer = defineWorkflow({
  type: "evaluator-optimizer",
  aliases: ["EvaluatorOptimizer"],
  description: "One agent writes and another reviews, until the answer is good enough. The best rated answer wins.",
  config: z.object({
    optimizer: ref("agent").describe("The agent that writes and refines the answer."),
    evaluator: ref("agent").describe("The agent that rates it."),
    max_iterations: z.number().int().nonnegative().default(3).describe("The most refinements after the first answer."),
    min_rating: z.enum(RATINGS).default("GOOD").describe("The rating at which it stops."),
  }),
  lower({ optimizer, evaluator, max_iterations: refinements, min_rating: enough }, context) {
    const round = [
      node.agent("draft", {
        agent: optimizer,
        prompt: input.template(DRAFT_PROMPT),
        final: true,
        location: context.locate(["optimizer"]),
      }),
      node.agent("review", {
        agent: evaluator,
        prompt: input.template(REVIEW_PROMPT),
        schema: REVIEW_SCHEMA,
        location: context.locate(["evaluator"]),
      }),
      node.apply("rank", input.template(`{{ ${RANKS}[review.rating] }}`)),
    ];
    const outcome = { draft: input.from("draft"), review: input.from("review"), rank: input.from("rank") };
    return graph([
      node.loop("rounds", {
        limit: refinements + 1,
        names: { previous: "previous" },
        body: graph(round, input.record(outcome)),
        until: input.template(`{{ rank >= ${RATINGS.indexOf(enough)} or not review.needs_improvement }}`),
        collect: true,
      }),
      // The sort is stable, so the latest wins a tie.
      node.apply("best", input.from("rounds -> sort(get(rank)) -> at(-1) -> get(draft)")),
    ]);
  },
});
