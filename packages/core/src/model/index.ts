export * from "./fetch/create-fetch.js";
export * from "./fetch/loopback.js";
export * from "./messages.js";
export type * from "./model.js";
export { headerProblem } from "./fetch/header-problem.js";
