export { createMcpServer } from "./mcp-server.js";
export { createServerPool } from "./pool.js";
export type * from "./pool-contract.js";
export type * from "./server-definition.js";
export { signIn } from "./sign-in.js";
export { nameTools } from "./tool-names.js";
export * from "./tools.js";
