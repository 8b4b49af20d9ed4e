export { checkPaths, type PathsResult } from "./check-paths.js";
export { readEnvironment } from "./env-file.js";
export { analyzeEditedFile, type EditAnalysis } from "./edited-file.js";
export { createFileHost } from "./file-host.js";
export { isSpec, isTaskFile } from "./file-roles.js";
export { type AnalysisOptions, analyzeSpec, loadProgram, type SpecAnalysis } from "./load-program.js";
export type * from "./loaded-program.js";
export { loadPlugins } from "./plugin-modules.js";
