export * from "./fetch/create-fetch.js";
export * from "./messages.js";
export type * from "./model.js";
