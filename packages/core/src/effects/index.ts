export { budgetSpent } from "./budget.js";
export type { Clock } from "./clock.js";
export * from "./coordination.js";
export { Gate } from "./gate.js";
export { type ModelCall, type ModelLayer, modelLayers } from "./model-layers.js";
export { withRetries } from "./retry.js";
export type { ReviewRequest } from "./run-effects.js";
export type * from "./scope.js";
