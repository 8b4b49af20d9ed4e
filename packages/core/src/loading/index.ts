export { checkPaths, type PathsResult } from "./check-paths.js";
export { readEnvironment } from "./env-file.js";
export { createFileHost } from "./file-host.js";
export { isSpec, isTaskFile } from "./file-roles.js";
export { analyzeSpec, loadProgram, type SpecAnalysis } from "./load-program.js";
export type * from "./loaded-program.js";
export { loadPlugins } from "./plugin-modules.js";
