export { Accounts } from "./data/accounts.js";
export type { Limits } from "./limits.js";
export type { PolicySettings } from "./policy/policy.js";
export { type RunningServer, type ServerOptions, startServer } from "./server.js";
