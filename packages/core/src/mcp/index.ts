export { createMcpServer } from "./mcp-server.js";
export type * from "./pool-contract.js";
export type * from "./server-definition.js";
export { nameTools } from "./tool-names.js";
export * from "./tools.js";
