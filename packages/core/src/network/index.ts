export * from "./create-fetch.js";
export * from "./failures.js";
export { headerProblem } from "./header-problem.js";
export * from "./loopback.js";
