import type { FunctionDefinition } from "../signatures.js";
import { any, calls, collect, foreach, where } from "./flow.js";
import { listSteps } from "./lists.js";
import { scalarSteps } from "./scalars.js";
import { structureSteps } from "./structure.js";

/** The built-in steps. Every pipeline has them; they need not be passed as extensions. */
export const coreFunctions: readonly FunctionDefinition[] = [
  ...structureSteps,
  foreach,
  collect,
  where,
  any,
  calls,
  ...listSteps,
  ...scalarSteps,
];

/** How a step is written, such as `round(places?)`. */
export function formatUsage({ name, parameters = [] }: FunctionDefinition): string {
  const names = parameters.map((parameter) => parameter.name + (parameter.optional ? "?" : ""));
  return names.length ? `${name}(${names.join(", ")})` : name;
}
