export type * from "./scope.js";
