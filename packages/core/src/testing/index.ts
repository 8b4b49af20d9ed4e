export * from "./contracts/index.js";
export * from "./memory-server.js";
export * from "./script.js";
export * from "./scripted-model.js";
export * from "./test-run.js";
