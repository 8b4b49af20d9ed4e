export type * from "./pool-contract.js";
export type * from "./server-definition.js";
export * from "./tools.js";
