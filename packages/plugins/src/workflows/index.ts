import type { WorkflowDefinition } from "@alidade/core";

import { chain } from "./chain.js";
import { evaluatorOptimizer } from "./evaluator-optimizer.js";
import { graphWorkflow } from "./graph.js";
import { orchestrator } from "./orchestrator.js";
import { parallelization } from "./parallelization.js";
import { router } from "./router.js";
import { workflowAgent } from "./workflow-agent.js";

export const workflows: readonly WorkflowDefinition[] = [
  orchestrator,
  chain,
  router,
  parallelization,
  evaluatorOptimizer,
  workflowAgent,
  graphWorkflow,
];
