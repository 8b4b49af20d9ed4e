export * from "./compare.js";
export { type Attempts, differenceInterval, type Interval, passAllK, passAtK, rateInterval } from "./estimators.js";
export * from "./prices.js";
export * from "./provenance.js";
export * from "./summary.js";
