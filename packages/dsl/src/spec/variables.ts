import type { Range } from "../diagnostic.js";

/** The name that stands for each trial's own folder. */
export const TRIAL_DIRECTORY = "trial.dir";

const PLACEHOLDER = /\{\{[ \t]*([A-Za-z_]\w*|trial\.dir)[ \t]*\}\}/g;

/** Replaces each `{{NAME}}` once. One with no value, or an empty one, stays as written. Other braces are plain text. */
export function expandVariables(
  text: string,
  lookUp: (name: string, range: Range) => string | undefined,
): { text: string; unset: string[] } {
  const unset = new Set<string>();
  const expanded = text.replace(PLACEHOLDER, (placeholder, name: string, start: number) => {
    const value = lookUp(name, { start, end: start + placeholder.length });
    // A look-up in a plain object finds `constructor` and the like.
    if (typeof value === "string" && value !== "") return value;
    unset.add(name);
    return placeholder;
  });
  return { text: expanded, unset: [...unset] };
}
