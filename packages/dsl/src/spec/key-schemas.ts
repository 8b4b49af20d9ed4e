import {
  benchmarkSchema,
  declarationSchema,
  llmDeclarationSchema,
  pluginsSchema,
  wrapperDocumentSchema,
} from "./document-schemas.js";
import { serverUseSchema } from "./server-use.js";
import { checkSchema, cleanupSchema, prepareSchema, taskFileSchema } from "./tasks/task-schemas.js";

// The schemas of the keys that no plugin decides, by the titles that a manual gives them.

export const DOCUMENT_KEYS: Record<string, object> = {
  "`llm`": llmDeclarationSchema,
  "`server`, `agent` and `workflow`": declarationSchema,
  "`benchmark`": benchmarkSchema,
  "`wrapper`": wrapperDocumentSchema,
  "`plugins`": pluginsSchema,
};

export const TASK_KEYS: Record<string, object> = {
  "A task": taskFileSchema,
  "An entry of `evaluators`": checkSchema,
  "An entry of `mcp_servers`": serverUseSchema,
  "An entry of `prepares`": prepareSchema,
  "An entry of `cleanups`": cleanupSchema,
};
