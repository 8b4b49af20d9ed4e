import { CONTRIBUTION_KINDS, type ContributionKind, namesOf, type Plugin } from "@alidade/core";

import type { PluginsFlags } from "../commands/plugins.js";
import { defaultPlugins, loadDeclarations } from "../runtime.js";
import { labelled, sections } from "../terminal/layout.js";
import { print, printJson, type Screen, screenOf } from "../terminal/output.js";
import { indent, oneLine } from "../terminal/text.js";

interface Entry {
  name: string;
  aliases: string[];
  description: string;
}

export async function plugins(spec: string | undefined, flags: PluginsFlags): Promise<void> {
  const loaded = spec === undefined ? defaultPlugins : (await loadDeclarations(spec, flags.servers)).registry.plugins;
  if (flags.json) {
    const listed = loaded.map((plugin) => ({
      name: plugin.name,
      version: plugin.version ?? null,
      ...Object.fromEntries(CONTRIBUTION_KINDS.map((kind) => [kind, entriesOf(plugin, kind)])),
    }));
    printJson({ plugins: listed });
  } else {
    print(sections(...loaded.map((plugin) => describePlugin(plugin, screenOf(process.stdout)))));
  }
}

function entriesOf(plugin: Plugin, kind: ContributionKind): Entry[] {
  return (plugin[kind] ?? []).map((definition) => {
    const [name = "", ...aliases] = namesOf(definition);
    return { name, aliases, description: definition.description ?? "" };
  });
}

function describePlugin(plugin: Plugin, screen: Screen): string {
  const rows = CONTRIBUTION_KINDS.flatMap((kind) => {
    const names = entriesOf(plugin, kind).map(({ name }) => name);
    return names.length > 0 ? [[kind, oneLine(names.join(", "))] as const] : [];
  });
  const title = screen.paint.cyan(oneLine(`${plugin.name} ${plugin.version ?? ""}`));
  return rows.length > 0 ? `${title}\n${indent(labelled(rows, { ...screen, width: screen.width - 2 }), 2)}` : title;
}
