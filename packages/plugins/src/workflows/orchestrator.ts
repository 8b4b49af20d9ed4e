import { defineWorkflow, ref, z } from "@alidade/core";
import type { JsonSchema } from "@alidade/dsl";
import { graph, type GraphNode, input, memberCases, node } from "@alidade/dsl/graph";

import { membersSchema } from "./members.js";
import { ANSWER_PROMPT, planPrompt, taskPrompt } from "./orchestrator-prompts.js";

const config = z.object({
  llm: ref("llm").describe("The planner, which also writes the answer."),
  agents: membersSchema.describe("The agents or workflows that it gives tasks to."),
  plan_type: z.enum(["full", "iterative"]).default("full").describe("Plan all remaining steps, or one at a time."),
  max_iterations: z.number().int().positive().default(10).describe("The most times that the planner is asked."),
  concurrency: z.number().int().positive().default(1).describe("How many tasks of one step run at once."),
});

type Config = z.output<typeof config>;

export const orchestrator = defineWorkflow({
  type: "orchestrator",
  aliases: ["Orchestrator"],
  description: "A planner hands tasks to agents, plans again from their results, and then writes the answer.",
  config,
  lower: (settings) =>
    graph([
      node.apply("team", input.members(settings.agents)),
      node.loop("rounds", {
        limit: settings.max_iterations,
        names: { earlier: "past_rounds" },
        body: graph([plan(settings), carryOut(settings)]),
        until: input.from("plan.is_complete"),
        mustFinish: true,
        collect: true,
      }),
      node.llm("answer", { llm: settings.llm, prompt: input.template(ANSWER_PROMPT), final: true }),
    ]),
});

function plan({ llm, agents, plan_type: planType }: Config): GraphNode {
  const description = { type: "string" };
  const task = {
    type: "object",
    properties: { description, agent: { type: "string", enum: agents } },
    required: ["description", "agent"],
  };
  const step = { description, tasks: { type: "array", items: task } };
  const steps = { type: "array", items: { type: "object", properties: step, required: ["tasks"] } };
  // A planner that has finished often sends nothing else, so nothing else is required.
  const schema: JsonSchema = {
    type: "object",
    properties: { ...(planType === "full" ? { steps } : step), is_complete: { type: "boolean" } },
    required: ["is_complete"],
  };
  return node.llm("plan", { llm, prompt: input.template(planPrompt(planType)), schema, repairs: 2 });
}

/** Its value lists, for each step, the results of that step's tasks. */
function carryOut({ agents, plan_type: planType, concurrency }: Config): GraphNode {
  const isSerial = concurrency === 1;
  const assign = node.switch("assign", {
    on: input.from("task.agent"),
    cases: memberCases(agents, { prompt: input.from("brief") }),
  });
  const result = input.record({
    description: input.from("task.description"),
    agent: input.from("task.agent"),
    result: input.from("assign"),
  });
  const tasks = node.map("tasks", {
    over: input.template("{{ step.tasks or [] }}"),
    names: isSerial ? { item: "task", earlier: "past_tasks" } : { item: "task" },
    concurrency,
    body: graph([node.apply("brief", input.template(taskPrompt(isSerial))), assign], result),
  });
  return node.map("work", {
    over: input.template(`{{ [] if plan.is_complete else ${planType === "full" ? "(plan.steps or [])" : "[plan]"} }}`),
    names: { item: "step", earlier: "past_steps" },
    body: graph([tasks]),
  });
}
