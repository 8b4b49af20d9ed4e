export { openStore } from "./open-store.js";
export type * from "./store.js";
export * from "./collectors.js";
export { withTrueStatus } from "./liveness.js";
