export { baseEnvironment } from "./child-environment.js";
export { GuardedProcess, type ProgramLaunch } from "./guarded-process.js";
export { type ProgramOutcome, runProgram } from "./run-program.js";
