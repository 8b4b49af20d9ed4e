import type { CompileInputs } from "@alidade/dsl/spec";

import { renderTemplate } from "../agent/index.js";
import type { Variables } from "../environment.js";
import { messageOf } from "../errors.js";
import type { CheckContext } from "../plugin/checks-and-actions.js";
import type { Registry } from "../plugin/registry.js";

export function compileInputs({ catalog }: Registry, variables: Variables): CompileInputs {
  return { catalog, variables, exampleHost: exampleHost(variables), findTemplateError };
}

/** Other failures of a rendering with no variables say nothing about a real one. */
async function findTemplateError(text: string): Promise<{ reason: string; line: number } | undefined> {
  try {
    await renderTemplate(text, {});
    return undefined;
  } catch (error) {
    const [, reason, line] = /syntax error: (.*) \(in .*:(\d+)\)/.exec(messageOf(error)) ?? [];
    return reason === undefined ? undefined : { reason, line: Number(line) };
  }
}

/** The context that ops get while a task's examples are tried. Nothing in it reaches outside. */
function exampleHost(env: Variables): NonNullable<CompileInputs["exampleHost"]> {
  return ({ id, category, question, directory }, refuse): CheckContext => ({
    signal: new AbortController().signal,
    env,
    prepared: {},
    task: { id, category, question, directory },
    // Named so that a judge goes on to ask, which is what leaves its check out.
    judge: "judge",
    trialDirectory: refuse,
    callTool: refuse,
    lookUp: refuse,
    now: refuse,
    generate: refuse,
  });
}
