import { readFile } from "node:fs/promises";
import { resolve } from "node:path";

import { AlidadeError, defineLlm, messageOf, z } from "@alidade/core";
import { scriptedIdentity, scriptedModel, type ScriptedRule, scriptedRule } from "@alidade/core/testing";

import { limitKeys } from "./config.js";
import { withTimeLimit } from "./wire/time-limit.js";

const rules = z.array(scriptedRule);

export const scripted = defineLlm({
  type: "scripted",
  description: "Replies from a script and calls real tools. It needs no key, so it suits tests.",
  config: z.strictObject({
    model_name: z.string().default("scripted").describe("The name to show in results."),
    rules: rules.default([]).describe("The first rule that matches a question gives the replies to it."),
    file: z.string().optional().describe("A YAML or JSON file with a list of further rules, from the spec's folder."),
    ...limitKeys,
  }),
  identify: ({ model_name }) => scriptedIdentity(model_name),
  async create(config, { directory }) {
    const fromFile = config.file === undefined ? [] : await readRules(resolve(directory, config.file));
    return withTimeLimit(scriptedModel([...config.rules, ...fromFile]), config);
  },
});

async function readRules(file: string): Promise<ScriptedRule[]> {
  const { load } = await import("js-yaml");
  try {
    return rules.parse(load(await readFile(file, "utf8")));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new AlidadeError("bad-script", `The script ${file} cannot be used: ${reason}`, {
      cause,
      fatal: true,
      invalidInput: true,
    });
  }
}
