export * from "./diagnostic.js";
export type * from "./pipeline/signatures.js";
export * from "./type.js";
export * from "./value.js";
