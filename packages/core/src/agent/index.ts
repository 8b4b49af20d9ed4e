export type * from "./agent-definition.js";
