export * from "./agent-settings.js";
export type * from "./catalog.js";
export * from "./markers.js";
export type * from "./program.js";
export * from "./server-use.js";
export { isSecretName } from "./secrets.js";
export * from "./variables.js";
