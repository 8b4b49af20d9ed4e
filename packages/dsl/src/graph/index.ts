export * from "./build.js";
export * from "./diagram.js";
export { mistake, type VerifyContext } from "./edge-types.js";
export type * from "./graph.js";
export * from "./mermaid.js";
export * from "./structure.js";
export * from "./template-reads.js";
export * from "./verify.js";
