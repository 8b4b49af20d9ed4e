export type * from "./agent-definition.js";
export { renderTemplate } from "./template.js";
export { estimateTokens } from "./text-size.js";
