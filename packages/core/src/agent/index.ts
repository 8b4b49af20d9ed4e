export type * from "./agent-definition.js";
export { answerOf, formatKeysOf, parseReplyJson, withoutThinking } from "./answers.js";
export { checkShape, repairPrompt } from "./output-shape.js";
export { promptOf } from "./prompt.js";
export { runAgent } from "./run-agent.js";
export type * from "./strategy.js";
export { renderTemplate } from "./template.js";
export { estimateTokens } from "./text-size.js";
export type { Toolbox, ToolOutcome } from "./tools/toolbox.js";
