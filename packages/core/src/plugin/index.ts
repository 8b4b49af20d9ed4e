export type * from "./checks-and-actions.js";
export * from "./plugin.js";
export * from "./registry.js";
