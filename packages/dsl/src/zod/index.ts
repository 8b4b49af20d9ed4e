// The build bundles zod here, once, and points every package's import of it at this file.
export * from "zod";
