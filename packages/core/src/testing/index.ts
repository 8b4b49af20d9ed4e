export * from "./script.js";
export * from "./scripted-model.js";
