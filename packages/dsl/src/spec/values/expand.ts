import type { Range } from "../../diagnostic.js";
import type { Context } from "../context.js";
import type { VariableUse } from "../program.js";
import { isSecretName } from "../secrets.js";
import type { Site } from "../source/site.js";
import { expandVariables, TRIAL_DIRECTORY } from "../variables.js";

/** Whose rules `{{VAR}}` follows. A server's launch is warned about only once the server is known to be used. */
export type Expansion = "config" | "launch" | "task" | "none";

export function unsetMessage(name: string): string {
  return `The variable \`${name}\` is not set. Set it in the environment or in \`.env\` before a run that needs it.`;
}

export function expandAt(
  site: Site,
  written: string,
  expansion: Expansion,
  context: Context,
): { text: string; variables: VariableUse[] } {
  const variables: VariableUse[] = [];
  if (expansion === "none" || !written.includes("{{")) return { text: written, variables };

  const warn = (code: string, name: string, message: string, range: Range): void => {
    const key = `${site.document.file.name} ${name}`;
    if (!context.warnedVariables.has(key)) site.warn(code, message, range);
    context.warnedVariables.add(key);
  };
  const { text } = expandVariables(written, (name, range) => {
    if (name === TRIAL_DIRECTORY) return undefined;
    if (expansion === "task" && isSecretName(name)) {
      warn("secret-in-task", name, `\`${name}\` is named like a secret, so a task leaves it as written.`, range);
      return undefined;
    }
    const value = Object.hasOwn(context.variables, name) ? context.variables[name] : undefined;
    if (!value && expansion === "task" && name === name.toLowerCase()) {
      // Questions about templates are full of `{{ name }}`, which must not stop a run.
      const message = `No variable \`${name}\` is set, so this stays as written. \`literal: true\` says that it should.`;
      warn("unset-variable", name, message, range);
      return undefined;
    }
    if (!value && expansion !== "launch") warn("unset-variable", name, unsetMessage(name), range);
    variables.push({
      name,
      isSet: !!value,
      get location() {
        return site.locate(range);
      },
    });
    return value;
  });
  return { text, variables };
}
