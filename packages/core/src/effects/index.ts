export { budgetSpent } from "./budget.js";
export type { Clock } from "./clock.js";
export * from "./coordination.js";
export { type ModelCall, type ModelLayer, modelLayers } from "./model-layers.js";
export { withRetries } from "./retry.js";
export type { ReviewRequest } from "./run-effects.js";
export { LONGEST_WAIT_MS } from "./retry.js";
export type * from "./scope.js";
