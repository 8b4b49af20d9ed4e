import { coreFunctions, coreOps } from "@alidade/dsl";

import { invalidInput } from "../errors.js";
import { CONTRACT_VERSION, type Contributions, type Plugin } from "./plugin.js";

export type ContributionKind = keyof Contributions;
type Definition<Kind extends ContributionKind> = Contributions[Kind][number];

const NOUNS: Record<ContributionKind, string> = {
  llms: "llm type",
  agents: "agent type",
  workflows: "workflow type",
  memories: "memory type",
  servers: "server",
  functions: "function",
  ops: "op",
  prepares: "prepare action",
  cleanups: "cleanup action",
};

/** What every pipeline and check has, and no plugin can replace. */
const RESERVED: Partial<Record<ContributionKind, readonly { name: string }[]>> = {
  functions: coreFunctions,
  ops: coreOps,
};

export const CONTRIBUTION_KINDS = Object.keys(NOUNS) as ContributionKind[];

/** Every name that selects a definition, its own first. A cleanup for one server is `server/name`. */
export function namesOf(definition: Definition<ContributionKind>): string[] {
  if ("type" in definition) return [definition.type, ...(definition.aliases ?? [])];
  return ["server" in definition && definition.server ? `${definition.server}/${definition.name}` : definition.name];
}

/** What a set of plugins contributes, by kind and name. It never changes. */
export class Registry {
  readonly plugins: readonly Plugin[];
  readonly catalog: Contributions;
  readonly #entries = new Map<string, { definition: unknown; plugin: Plugin }>();

  /** Throws on a wrong contract version or a name that two plugins claim. */
  constructor(plugins: readonly Plugin[]) {
    this.plugins = [...new Set(plugins)];
    for (const plugin of this.plugins) this.#add(plugin);
    this.catalog = Object.fromEntries(
      CONTRIBUTION_KINDS.map((kind) => [
        kind,
        this.plugins.flatMap((plugin): readonly unknown[] => plugin[kind] ?? []),
      ]),
    ) as unknown as Contributions;
  }

  with(plugins: readonly Plugin[]): Registry {
    return plugins.length === 0 ? this : new Registry([...this.plugins, ...plugins]);
  }

  find<Kind extends ContributionKind>(kind: Kind, name: string): Definition<Kind> | undefined {
    return this.#entries.get(`${kind} ${name}`)?.definition as Definition<Kind> | undefined;
  }

  get<Kind extends ContributionKind>(kind: Kind, name: string): Definition<Kind> {
    const definition = this.find(kind, name);
    if (definition) return definition;
    throw invalidInput("unknown-type", `No plugin provides the ${NOUNS[kind]} \`${name}\`.`);
  }

  #add(plugin: Plugin): void {
    if (plugin.contract !== CONTRACT_VERSION) {
      throw invalidInput(
        "plugin-contract",
        `The plugin \`${plugin.name}\` was written for contract version ${plugin.contract}, and this Alidade has version ${CONTRACT_VERSION}. Upgrade the older of the two.`,
      );
    }
    for (const kind of CONTRIBUTION_KINDS) {
      for (const definition of plugin[kind] ?? []) {
        for (const name of namesOf(definition)) this.#claim(kind, name, definition, plugin);
      }
    }
  }

  #claim(kind: ContributionKind, name: string, definition: unknown, plugin: Plugin): void {
    if (RESERVED[kind]?.some((builtIn) => builtIn.name === name)) {
      const message = `The plugin \`${plugin.name}\` defines the ${NOUNS[kind]} \`${name}\`, which is built in.`;
      throw invalidInput("plugin-clash", message);
    }
    const holder = this.#entries.get(`${kind} ${name}`)?.plugin;
    if (holder) {
      throw invalidInput(
        "plugin-clash",
        `The plugins \`${holder.name}\` and \`${plugin.name}\` both define the ${NOUNS[kind]} \`${name}\`.`,
      );
    }
    this.#entries.set(`${kind} ${name}`, { definition, plugin });
  }
}
