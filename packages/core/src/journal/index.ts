export * from "./conversation.js";
export type * from "./events.js";
export type * from "./results.js";
