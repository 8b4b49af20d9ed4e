import type { WorkflowDefinition } from "@alidade/core";

export const workflows: readonly WorkflowDefinition[] = [];
