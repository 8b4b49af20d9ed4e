import { defineWorkflow, ref, z } from "@alidade/core";
import { agentGraph } from "@alidade/dsl/graph";

export const workflowAgent = defineWorkflow({
  type: "workflow",
  aliases: ["WorkflowAgent"],
  declaredAs: "agent",
  description: "An agent that hands its question to a workflow.",
  config: z.object({ workflow: ref("agent").describe("The workflow that answers.") }),
  lower: ({ workflow }, context) => agentGraph(workflow, context.locate(["workflow"])),
});
