import type { Range } from "../../diagnostic.js";
import type { Context } from "../context.js";
import type { VariableUse } from "../program.js";
import { embeddedSecrets, isSecretName } from "../secrets.js";
import type { Site } from "../source/site.js";
import { expandVariables, TRIAL_DIRECTORY } from "../variables.js";

/** Whose rules `{{VAR}}` follows. A server's launch is warned about only once the server is known to be used. */
export type Expansion = "config" | "launch" | "task" | "none";

/** For one string. */
const MOST_WARNINGS = 20;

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

  let warnings = 0;
  const warn = (code: string, name: string, message: string, range: Range): void => {
    const key = `${site.document.file.name} ${name}`;
    if (context.warnedVariables.has(key) || ++warnings > MOST_WARNINGS) return;
    context.warnedVariables.add(key);
    site.warn(code, message, range);
  };
  const isProse = expansion === "task" || (expansion === "config" && /[^{\s]\s+[^}\s]/.test(written));
  const { text } = expandVariables(written, (name, range) => {
    if (name === TRIAL_DIRECTORY) return undefined;
    const value = Object.hasOwn(context.variables, name) ? context.variables[name] : undefined;
    if (expansion === "task" && (isSecretName(name) || embeddedSecrets(value ?? "").length > 0)) {
      const reason = isSecretName(name) ? "is named like a secret" : "holds a credential";
      warn("secret-in-task", name, `\`${name}\` ${reason}, so a task leaves it as written.`, range);
      return undefined;
    }
    if (!value && isProse && !/[A-Z]/.test(name) && !isSecretName(name)) {
      // Prose about templates is full of `{{ name }}`, which must not stop a run.
      warn("unset-variable", name, `No variable \`${name}\` is set, so this stays as plain text.`, range);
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
