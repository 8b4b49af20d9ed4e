export { pipeline, ref, secret, template } from "@alidade/dsl/spec";
export * as z from "zod";

export * from "./agent/index.js";
export * from "./effects/index.js";
export type * from "./environment.js";
export * from "./errors.js";
export * from "./graph/index.js";
export * from "./journal/index.js";
export * from "./loading/index.js";
export * from "./mcp/index.js";
export * from "./model/index.js";
export * from "./plugin/index.js";
export * from "./runner/index.js";
export * from "./statistics/index.js";
export * from "./store/index.js";
