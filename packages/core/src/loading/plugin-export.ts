import { closest } from "@alidade/dsl";

import { AlidadeError, invalidInput } from "../errors.js";
import { CONTRACT_VERSION, type Plugin } from "../plugin/plugin.js";
import { CONTRIBUTION_KINDS, type ContributionKind } from "../plugin/registry.js";

/** The key that names each kind of definition, then the keys of which it must have one. */
const REQUIRED: Record<ContributionKind, [string, ...string[]]> = {
  llms: ["type", "create"],
  agents: ["type", "run"],
  workflows: ["type", "lower"],
  memories: ["type", "create"],
  servers: ["name", "tools", "launch"],
  functions: ["name", "run"],
  ops: ["name", "run"],
  prepares: ["name", "run"],
  cleanups: ["name", "run"],
};

const SCHEMA_KEYS = ["config", "args", "expected"];

type Loose = Record<string, unknown> | null | undefined;

/** A module's default export, once it is known to be a plugin. No compiler has checked a plain JavaScript one. */
export function toPlugin(module: unknown, specifier: string): Plugin {
  const exported = (module as Loose)?.default as Loose;
  // CommonJS that was compiled from a module wraps its default export once more.
  const plugin = (exported?.default ?? exported) as Loose;
  if (typeof plugin?.name !== "string" || typeof plugin.contract !== "number") {
    throw invalid(`\`${specifier}\` is not a plugin. Its default export must be \`definePlugin({ name, … })\`.`);
  }
  // The registry refuses another contract version, whose definitions may rightly look different.
  if (plugin.contract === CONTRACT_VERSION) checkContents(plugin, plugin.name);
  return plugin as unknown as Plugin;
}

function checkContents(plugin: Record<string, unknown>, name: string): void {
  for (const key of Object.keys(plugin).filter((key) => !(key in REQUIRED))) {
    const meant = Array.isArray(plugin[key]) && closest(key, CONTRIBUTION_KINDS);
    if (meant) throw invalid(`The plugin \`${name}\` has the unknown key \`${key}\`. Did you mean \`${meant}\`?`);
  }
  for (const kind of CONTRIBUTION_KINDS) {
    const [nameKey, ...bodyKeys] = REQUIRED[kind];
    const isWhole = (one: Loose): boolean => typeof one?.[nameKey] === "string" && bodyKeys.some((key) => one[key]);
    const definitions = plugin[kind] ?? [];
    if (!Array.isArray(definitions) || !definitions.every(isWhole)) {
      const keys = `\`${nameKey}\` and \`${bodyKeys.join("` or `")}\``;
      throw invalid(`\`${kind}\` of the plugin \`${name}\` must be a list of definitions, each with ${keys}.`);
    }
    for (const definition of definitions as Record<string, Loose>[]) {
      const key = SCHEMA_KEYS.find((key) => definition[key] && !definition[key]["~standard"]);
      if (key)
        throw invalid(
          `The plugin \`${name}\` has a \`${key}\` in \`${kind}\` that is no schema. Use \`z.object({ … })\`.`,
        );
    }
  }
}

function invalid(message: string): AlidadeError {
  return invalidInput("plugin-invalid", message);
}
