export type * from "./loaded-program.js";
