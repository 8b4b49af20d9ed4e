import { closest, type ValuePath } from "@alidade/dsl";
import { isTemplateWord, type LowerContext, mistake, QUESTION } from "@alidade/dsl/graph";

import type { Step } from "./graph-config.js";

const ASKING_KEYS = ["prompt", "input", "output", "output_format"] as const;

/** The key that makes a step of each kind, and the other keys that it takes. */
const KEYS = {
  agent: ASKING_KEYS,
  llm: [...ASKING_KEYS, "system"],
  tool: ["server", "arguments", "allow_error"],
  apply: [],
  text: [],
  map: ["as", "concurrency", "do", "steps", "result"],
  switch: ["cases", "default"],
  loop: ["until", "initial", "must_finish", "steps", "result"],
} satisfies Record<string, readonly (keyof Step)[]>;

export type Kind = keyof typeof KEYS;

const KINDS = Object.keys(KEYS) as Kind[];
const listed = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(", ");

export const kindsOf = (step: Step): Kind[] => KINDS.filter((kind) => step[kind] !== undefined);

/** A step's kind, or nothing when a mistake that has been reported keeps the step from being built. */
export function checkStep(step: Step, path: ValuePath, context: LowerContext): Kind | undefined {
  const kinds = kindsOf(step);
  const [kind] = kinds;
  const refuse = (message: string): undefined => void context.report(path, mistake("invalid-step", message));
  if (!kind) {
    const everyKey = new Set([...KINDS, ...Object.values(KEYS).flat(), "after"]);
    const isMisspelt = Object.keys(step).some((key) => !everyKey.has(key) && closest(key, KINDS));
    if (!isMisspelt) return refuse(`A step needs one of ${listed(KINDS)}.`);
    checkKeys(step, path, "A step", [...everyKey], context);
    return undefined;
  }
  if (kinds.length > 1) {
    const hint = kinds.includes("map") ? " Put what runs for each item under `do`." : "";
    return refuse(`A step does one thing, but this has ${listed(kinds)}.${hint}`);
  }
  const hasDo = kind === "map" && step.do !== undefined;
  const keys = [kind, ...KEYS[kind], "after"].filter((key) => !hasDo || (key !== "steps" && key !== "result"));
  return checkKeys(step, path, `A step with \`${kind}\`${hasDo ? " and `do`" : ""}`, keys, context) ? kind : undefined;
}

/** Reports keys that do not belong. Returns false after a misspelling, since a key that is needed may then be absent. */
export function checkKeys(
  step: Step,
  path: ValuePath,
  subject: string,
  allowed: readonly string[],
  context: LowerContext,
): boolean {
  // Keys that start with `x-` hold YAML anchors and notes.
  const strays = Object.keys(step).filter((key) => !allowed.includes(key) && !key.startsWith("x-"));
  const absent = allowed.filter((key) => !(key in step));
  const guesses = strays.map((key) => {
    const guess = closest(key, absent);
    const message = `${subject} does not take \`${key}\`.${guess ? "" : ` It takes ${listed(allowed)}.`}`;
    context.report([...path, key], mistake("unknown-key", message, guess), "key");
    return guess;
  });
  return guesses.every((guess) => guess === undefined);
}

/** Why prompts could not read a step or an item by this name, if they could not. */
export function objectionTo(name: string, taken: readonly string[] = []): string | undefined {
  if (name === QUESTION || taken.includes(name) || isTemplateWord(name)) {
    return `\`${name}\` already has a meaning in prompts. Choose another name.`;
  }
  if (/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) return undefined;
  const usable = name.replace(/[^\p{L}\p{N}_]+/gu, "_").replace(/^(?=\p{N})/u, "step_");
  return `A prompt could not read \`${name}\`. Use letters, digits and \`_\`, as in \`${usable}\`.`;
}
