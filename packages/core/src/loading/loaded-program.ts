import type { Diagnostic } from "@alidade/dsl";
import type { Isolation, Program } from "@alidade/dsl/spec";

import type { Environment, Variables } from "../environment.js";
import type { Plugin } from "../plugin/plugin.js";
import type { Registry } from "../plugin/registry.js";

/** A spec's path, its YAML text, or its documents as objects. `file` names the latter two and anchors their paths. */
export type SpecSource = string | { text: string; file?: string } | { documents: readonly unknown[]; file?: string };

export interface LoadOptions {
  /** `server_list.json` or `mcpServers` files. */
  servers?: readonly string[] | undefined;
  /** Text to use in place of files, by absolute path: an editor's unsaved buffers, or a project's saved tasks. */
  overlay?: ReadonlyMap<string, string> | undefined;
  /** Only the overlay exists: no path, glob or `.env` reaches the disk. */
  overlayOnly?: boolean | undefined;
  /** Gives the plugins that the spec names, in place of importing them from its folder. It throws to refuse one. */
  loadPlugin?: ((specifier: string) => Promise<Plugin>) | undefined;
  /** Skips benchmarks and their tasks, for a caller that only asks questions. */
  withoutTasks?: boolean | undefined;
}

export interface LoadServices {
  environment: Environment;
  registry: Registry;
}

export interface LoadedProgram extends Program {
  /** The runtime's plugins and the spec's own. */
  registry: Registry;
  /** The runtime's variables over those of `.env` beside the spec. */
  env: Variables;
  /** The absolute paths of `LoadOptions.servers`. */
  serverFiles?: string[] | undefined;
  /** Text by file name, for code frames. */
  sources: ReadonlyMap<string, string>;
}

export interface StartedServer {
  name: string;
  isolation: Isolation;
  /** All that it offers, whatever the allow-lists say. */
  tools: string[];
}

export interface LoadResult {
  /** After a check with `connect`. */
  servers?: StartedServer[] | undefined;
  /** Absent when any diagnostic is an error. */
  program?: LoadedProgram | undefined;
  diagnostics: Diagnostic[];
  sources: ReadonlyMap<string, string>;
}
