export * from "./conversation.js";
export type * from "./events.js";
export type * from "./results.js";
export { Redactor } from "./redactor.js";
export { learnSecrets } from "./secrets.js";
export { phaseOf } from "./tally.js";
