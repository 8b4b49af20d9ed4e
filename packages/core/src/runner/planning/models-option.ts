import type { LlmChoice, LlmDeclaration } from "@alidade/dsl/spec";

import { configureLlm } from "../../effects/models.js";
import { invalidInput } from "../../errors.js";
import type { LoadedProgram } from "../../loading/loaded-program.js";

/** How to reach an endpoint holds for any model on it. Sampling settings may not, so they are dropped. */
const ENDPOINT_KEY = /^(?:api|api_key|api_version|headers|timeout|max_retries|max_concurrency)$|_(?:url|endpoint)$/;

function parseModel(model: string): Exclude<LlmChoice, string> {
  const [type = "", ...name] = model.split("/");
  if (type && name.join("")) return { type, config: { model_name: name.join("/") } };
  throw invalidInput("invalid-option", `\`${model}\` is not of the form provider/name, as openai/gpt-5 is.`);
}

/** A declared llm's name, or `provider/name`. */
export function parseJudge(program: LoadedProgram, judge: string): LlmChoice {
  return program.llms.has(judge) ? judge : parseModel(judge);
}

/**
 * The program with `model` in place of each of the `replaced` llms. Judges read the original program, so the model
 * under test never comes to grade itself.
 */
export function withModel(program: LoadedProgram, model: string, replaced: Iterable<string>): LoadedProgram {
  const wanted = parseModel(model);
  const type = program.registry.find("llms", wanted.type)?.type;
  const llms = new Map(program.llms);
  for (const name of replaced) {
    const declared = program.llms.get(name);
    if (!declared) continue;
    const isSameType = declared.type === type;
    if (isSameType && declared.config.model_name === wanted.config.model_name) continue;
    const endpoint = isSameType ? Object.entries(declared.config).filter(([key]) => ENDPOINT_KEY.test(key)) : [];
    const configured = configureLlm(program, {
      ...wanted,
      config: { ...Object.fromEntries(endpoint), ...wanted.config },
    });
    const text = JSON.stringify(endpoint);
    const variables = isSameType ? declared.variables.filter((use) => use.isSet || text.includes(use.name)) : [];
    llms.set(name, { ...configured, name, variables, location: declared.location } satisfies LlmDeclaration);
  }
  return { ...program, llms };
}
