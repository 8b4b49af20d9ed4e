import type { Environment } from "minijinja-js";

import { AlidadeError, messageOf } from "../errors.js";

/** Steps for one rendering: ample for a prompt, and an endless loop ends in well under a second. */
const FUEL = 1_000_000;

let engine: Promise<Environment> | undefined;

async function loadEngine(): Promise<Environment> {
  const { Environment } = await import("minijinja-js");
  const environment = new Environment();
  environment.trimBlocks = true;
  environment.lstripBlocks = true;
  environment.fuel = FUEL;
  environment.enablePyCompat();
  return environment;
}

/** Renders Jinja with `trim_blocks` and `lstrip_blocks`. An undefined variable renders empty. */
export async function renderTemplate(text: string, variables: Record<string, unknown>): Promise<string> {
  const environment = await (engine ??= loadEngine());
  try {
    return environment.renderStr(text, variables);
  } catch (cause) {
    // The engine's further lines list the variables, which hold the whole conversation.
    const [reason] = messageOf(cause).split("\n");
    throw new AlidadeError("bad-template", `A prompt template cannot be rendered: ${reason}`, { cause, fatal: true });
  }
}
